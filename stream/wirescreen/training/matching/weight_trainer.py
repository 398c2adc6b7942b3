"""Fits the penalty weights by logistic regression on each query's best candidate, with sign constraints."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from wirescreen.events import Party, Payment, Record, Source
from wirescreen.matching.matcher import DEFAULT_THRESHOLD, Matcher
from wirescreen.matching.scoring.parameters import MAX_NAME_SCORE
from wirescreen.matching.scoring.penalty_table import Penalty, PenaltyId
from wirescreen.matching.scoring.scorer import score_name
from wirescreen.text.field_batch import FieldBatch
from wirescreen.training.matching.labelled_names import TrainingQuery

type _Vector = NDArray[np.float64]

_BATCH_SIZE = 1000
_MIN_CANDIDATE_SCORE = 0.5  # a candidate below this under the present weights cannot reach the threshold under new ones
_LOG_ODDS_PER_POINT = 60
_LABEL_NOISE = 0.02  # limits the loss of a mislabelled query
_PRIOR_STRENGTH = 1.0
_PRIOR_BASE_DEVIATION, _PRIOR_RELATIVE_DEVIATION = 0.008, 0.25
_MAX_WEIGHT = 0.8
_MIN_PRIOR_SHARE = 0.5  # a difference that is rare in the data must still lower the score
_FIXED_PENALTIES = (PenaltyId.EXACT_WORD, PenaltyId.WEAK_ALIAS, PenaltyId.DISTINCTIVE_WEAK_ALIAS)
_MAX_WEIGHTS = {
    PenaltyId.DIFFERENT_LEGAL_FORM: 0.07,  # another legal form must not clear a distinctive name
    PenaltyId.EXTRA_NUMBER: 0.1,  # nor must a short number after it
    PenaltyId.COMMON_NAME: 0.15,  # every listed name must match itself
    PenaltyId.MISSING_GENERIC_WORD: 0.04,  # payers omit GROUP or CONCERN far more often than the lists in the data do
}
_WEIGHT_DECIMALS = 4


class CandidateSet(NamedTuple):
    """The penalty amounts of the candidates of each query that has any, and the size of each group of queries."""

    amounts: sparse.csr_array  # a row for each candidate, and a column for each `PenaltyId`
    row_offsets: NDArray[np.intp]  # of each query's first candidate
    queries: list[TrainingQuery]
    group_sizes: dict[str, int]

    def compute_best_scores(self, weights: _Vector) -> tuple[_Vector, NDArray[np.intp]]:
        """Return the best score of each query, and the row that has it."""
        points = self.amounts @ weights
        min_points = np.minimum.reduceat(points, self.row_offsets)
        is_best = points == np.repeat(min_points, np.diff(self.row_offsets, append=len(points)))
        return MAX_NAME_SCORE - min_points, np.maximum.reduceat(is_best * np.arange(len(points)), self.row_offsets)

    def compute_hit_rates(self, weights: _Vector) -> dict[str, float]:
        """Return the share of each group's queries that match at the default threshold."""
        is_hit = self.compute_best_scores(weights)[0] >= DEFAULT_THRESHOLD
        groups = np.array([query.group for query in self.queries])
        return {group: is_hit[groups == group].sum() / size for group, size in self.group_sizes.items()}


def find_candidates(
    matcher: Matcher, queries: Iterable[TrainingQuery], only_entry_ids: Sequence[str] | None = None
) -> Iterator[tuple[TrainingQuery, list[list[Penalty]]]]:
    """Yield each query with the penalties of each candidate: of the expected entries or, for an innocent, of any.

    With `only_entry_ids`, each query is compared with the entry at its own index alone.
    """
    for indexed_queries in batched(enumerate(queries), _BATCH_SIZE, strict=False):
        payments = [
            Payment(creditor=Party(query.text)) if query.in_name_field else Payment(text=query.text)
            for _, query in indexed_queries
        ]
        batch = FieldBatch([Record(payment, Source(index=0, count=1)) for payment in payments])
        candidates: list[list[list[Penalty]]] = [[] for _ in payments]
        min_scores = np.full(len(batch.texts), _MIN_CANDIDATE_SCORE)
        for field_index, comparison in matcher.iterate_comparisons(batch, min_scores):
            query_index, query = indexed_queries[batch.payment_indexes[field_index]]
            entry_ids = [only_entry_ids[query_index]] if only_entry_ids else query.expected_ids
            if entry_ids and comparison.name.indexed_entry.entry.id not in entry_ids:
                continue
            score, penalties, _ = score_name(comparison)
            if score >= _MIN_CANDIDATE_SCORE and all(penalty.id != PenaltyId.WEAK_ALIAS for penalty in penalties):
                candidates[batch.payment_indexes[field_index]].append(penalties)
        yield from zip((query for _, query in indexed_queries), candidates, strict=True)


def build_candidate_set(candidates_by_query: Iterable[tuple[TrainingQuery, list[list[Penalty]]]]) -> CandidateSet:
    """Collect the output of `find_candidates` into a matrix."""
    rows, columns, amounts, row_offsets, queries = [], [], [], [], []
    group_sizes: dict[str, int] = {}
    row_count = 0
    for query, candidates in candidates_by_query:
        group_sizes[query.group] = group_sizes.get(query.group, 0) + 1
        if candidates:
            queries.append(query)
            row_offsets.append(row_count)
        for penalties in candidates:
            rows += [row_count] * len(penalties)
            columns += [penalty.id.value for penalty in penalties]
            amounts += [float(penalty.amount) for penalty in penalties]
            row_count += 1
    matrix = sparse.csr_array((amounts, (rows, columns)), shape=(row_count, len(PenaltyId)))
    return CandidateSet(matrix, np.array(row_offsets), queries, group_sizes)


def fit_weights(candidates: CandidateSet, group_weights: Mapping[str, float]) -> _Vector:
    """Return the weight of each `PenaltyId`. The scale is fixed, so that `DEFAULT_THRESHOLD` is the decision boundary.

    `group_weights` gives the cost of an error on one query of each group. Each default weight is a Gaussian prior.
    """
    prior = np.array([penalty_id.default_weight for penalty_id in PenaltyId])
    precisions = _PRIOR_STRENGTH / (_PRIOR_BASE_DEVIATION + _PRIOR_RELATIVE_DEVIATION * prior) ** 2
    signs = np.array([1.0 if query.expected_ids else -1.0 for query in candidates.queries])
    query_weights = np.array([group_weights[query.group] for query in candidates.queries])

    def compute_loss(weights: _Vector) -> tuple[float, _Vector]:
        scores, best_rows = candidates.compute_best_scores(weights)
        probabilities = special.expit(signs * _LOG_ODDS_PER_POINT * (scores - DEFAULT_THRESHOLD))
        likelihoods = _LABEL_NOISE + (1 - _LABEL_NOISE) * probabilities
        slopes = (1 - _LABEL_NOISE) * probabilities * (1 - probabilities) / likelihoods
        row_gradients = np.zeros(candidates.amounts.shape[0])
        row_gradients[best_rows] = query_weights * slopes * signs * _LOG_ODDS_PER_POINT
        loss = -query_weights @ np.log(likelihoods) + precisions @ (weights - prior) ** 2 / 2
        return loss, candidates.amounts.T @ row_gradients + precisions * (weights - prior)

    bounds = [
        (_MIN_PRIOR_SHARE * weight, _MAX_WEIGHTS.get(penalty_id, _MAX_WEIGHT))
        for penalty_id, weight in zip(PenaltyId, prior, strict=True)
    ]
    for penalty_id in _FIXED_PENALTIES:
        bounds[penalty_id] = (prior[penalty_id], prior[penalty_id])
    weights: _Vector = optimize.minimize(compute_loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return weights.round(_WEIGHT_DECIMALS)
