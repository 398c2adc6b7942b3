import random
from collections import Counter

import numpy as np
import pytest

from support.matching_sets import create_listed_name_probes, load_ofac_entries, read_probes
from wirescreen.events import Party, Payment, Record, Source
from wirescreen.matching.matcher import DEFAULT_THRESHOLD, SEARCH_THRESHOLD
from wirescreen.matching.scoring.attribute_adjustments import BASE_ALLOWANCE
from wirescreen.matching.scoring.penalty_table import AdjustmentId
from wirescreen.matching.scoring.scorer import score_name
from wirescreen.text.field_batch import FieldBatch

BIRTH_DATE_ALLOWANCE, IDENTIFIER_ALLOWANCE = (
    AdjustmentId.BIRTH_DATE_AGREES.weight,
    AdjustmentId.IDENTIFIER_AGREES.weight,
)
CUTOFFS = [
    *(
        DEFAULT_THRESHOLD - BASE_ALLOWANCE - allowance
        for allowance in (0, BIRTH_DATE_ALLOWANCE, IDENTIFIER_ALLOWANCE, BIRTH_DATE_ALLOWANCE + IDENTIFIER_ALLOWANCE)
    ),
    SEARCH_THRESHOLD - BASE_ALLOWANCE,
    *(0.66, 0.71, 0.81, 0.86, 0.91),  # for other thresholds
]
# Names whose neighbouring words look like extra words, but are not penalised as such.
MARGINAL_NAMES = ["ABU BAKR IBN MUHAMMAD IBN 'ALI AL-M", "OBSHCHESTVO S OGRANICHENNOIOTVETSTVENNOSTYU FERTOING"]
# Words that the scorer treats specially.
INSERTED_WORDS = [
    "&",
    "and",
    "Jr",
    "A.",
    "M/V",
    "LLC",
    "AS",
    "Limi ted",
    "S.A.",
    "Dubai",
    "USD",
    "c/o",
    "20417",
    "Cargo",
    "Group",
    "Dr",
    "al",
    "de",
    "/",
    "II",
]


def _mutate_name(name, rng):
    name_words = name.split()
    for _ in range(rng.randint(1, 3)):
        index = rng.randrange(len(name_words))
        word = name_words[index]
        name_words[index] = rng.choice(
            [
                "",
                word[:1],
                word[:-2],
                word[:2] + word[3:],
                f"{word} {rng.choice(INSERTED_WORDS)}",
                f"{rng.choice(INSERTED_WORDS)} {word}",
                f"{word} {rng.choice(INSERTED_WORDS)} Maria",
                word + rng.choice(INSERTED_WORDS),
            ]
        )
    return " ".join(name_words)


def _collect_alignments(matcher, names, cutoff):
    """Return each alignment whose bound reaches `cutoff`, as its field's text, the listed name and the score."""
    payments = [Payment(text=f"REF 12 {name} RENT", creditor=Party(name)) for name in names]
    batch = FieldBatch([Record(payment, Source(index=0, count=1)) for payment in payments])
    return Counter(
        (batch.texts[field_index], comparison.name.text, score_name(comparison).score)
        for field_index, comparison in matcher.iterate_comparisons(batch, np.full(len(batch.texts), cutoff))
    )


@pytest.fixture(scope="module")
def names(shared):
    probes = [
        probe for set_name in ("manipulated", "other_lists", "innocents") for probe in read_probes(shared, set_name)
    ]
    rng, listed_probes = random.Random(1), create_listed_name_probes(load_ofac_entries(shared))
    return (
        MARGINAL_NAMES
        + [probe.query for probe in probes[::25]]
        + [_mutate_name(probe.query, rng) for probe in listed_probes[::120]]
    )


@pytest.fixture(scope="module")
def unpruned_alignments(ofac_screener, names):
    return _collect_alignments(ofac_screener.policy.current.matcher, names, -np.inf)


@pytest.mark.parametrize("cutoff", CUTOFFS, ids="{:.2f}".format)
def test_score_bound_at_cutoff_keeps_every_alignment_that_reaches_it(ofac_screener, names, unpruned_alignments, cutoff):
    retained = _collect_alignments(ofac_screener.policy.current.matcher, names, cutoff)
    pruned = unpruned_alignments - retained
    assert pruned
    assert [(text, listed_name, score) for text, listed_name, score in pruned if score >= cutoff] == []


def test_score_bound_with_country_evidence_keeps_marginal_match(ofac_screener):
    result = ofac_screener.screen({"creditor": {"name": "ABU BAKR IBN MUHAMMAD IBN 'ALI AL-M", "country": "LY"}})
    marginal_matches = [match for match in result.matches if match.score < DEFAULT_THRESHOLD + BASE_ALLOWANCE]
    assert ("name", "country") in [match.evidence for match in marginal_matches]
