import numpy as np

from wirescreen.matching.scoring.penalty_table import PenaltyId, create_penalty
from wirescreen.training.matching.labelled_names import LabelledName, TrainingQuery
from wirescreen.training.matching.spelling_trainer import NamePair, collect_word_pairs, train_spelling_model
from wirescreen.training.matching.weight_trainer import build_candidate_set, fit_weights


def test_fit_weights_with_separable_queries_separates_them_at_threshold():
    listed = TrainingQuery("a", ["1"], "listed"), [[create_penalty(PenaltyId.DIFFERENT_PINYIN_NAME, 1.05)]]
    innocent = TrainingQuery("b", (), "innocent"), [[create_penalty(PenaltyId.MISSING_SURNAME, 2)]]
    not_retrieved = TrainingQuery("c", ["1"], "listed"), []
    candidates = build_candidate_set([listed, innocent, not_retrieved] * 50)
    prior = np.array([penalty_id.default_weight for penalty_id in PenaltyId])
    assert candidates.compute_hit_rates(prior) == {"listed": 0, "innocent": 1}
    weights = fit_weights(candidates, {"listed": 1, "innocent": 1})
    assert candidates.compute_hit_rates(weights) == {"listed": 0.5, "innocent": 0}
    assert weights[PenaltyId.DIFFERENT_GENERATION] == PenaltyId.DIFFERENT_GENERATION.default_weight


def test_train_spelling_model_learns_edit_in_context_for_unseen_word():
    stems = ["bar", "kom", "tul", "sed", "vin", "pol", "gur", "lem"]
    name_pairs = [NamePair(["ivan", f"{stem}anov"], ["ivan", f"{stem}anoff"], True) for stem in stems]
    name_pairs += [NamePair([f"{stem}anov"], [f"{stem}inov"], False) for stem in stems]
    model = train_spelling_model(collect_word_pairs(name_pairs))
    assert model.compute_cost("zubanov", "zubanoff") < 0.3 < 1 < model.compute_cost("zubanov", "zubinov")


def test_is_held_out_for_spellings_of_one_party_is_equal():
    flags = [{LabelledName(query, [str(i)], "person").is_held_out for query in ("a", "b", "c")} for i in range(40)]
    assert {frozenset(party_flags) for party_flags in flags} == {frozenset([True]), frozenset([False])}
