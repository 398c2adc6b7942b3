import numpy as np
import pytest

from wirescreen import Screener
from wirescreen.events import Party, Payment, Record, Source
from wirescreen.matching.matcher import Matcher
from wirescreen.matching.scoring.scorer import score_name
from wirescreen.text.field_batch import FieldBatch
from wirescreen.watchlists.entries import Entry, EntryIdentifier, EntryName


def _create_person(entry_id, name, *aliases, **attributes):
    return Entry(entry_id, name, "person", aliases, **attributes)


ENTRIES = [
    _create_person("lobanov", "LOBANOV, Viktor Andreyevich", birth_dates=("1968-01-02",), countries=("RU",)),
    _create_person(
        "shcherbakov", "SHCHERBAKOV, Yuriy Yevgenyevich", identifiers=(EntryIdentifier("passport", "X7712345"),)
    ),
    _create_person("harthi", "AL-HARTHI, Tariq Ziyad", EntryName("Abu Dujana", weak=True), birth_dates=("1975-06-30",)),
    _create_person("quintanilla", "QUINTANILLA BERMEJO, Rafael", EntryName("El Gavilan", weak=True)),
    _create_person("zhou", "ZHOU, Weiming"),
    _create_person("smith", "SMITH, John Henry", birth_dates=("1980-05-17",), countries=("GB",)),
    Entry(
        "norvane",
        "NORVANE INTERNATIONAL TRADING LIMITED",
        "organisation",
        countries=("AE",),
        identifiers=(
            EntryIdentifier("bic", "NORVAEAD"),
            EntryIdentifier("iban", "GB33BUKB20201555555555"),
            EntryIdentifier("account", "0044192837"),
            EntryIdentifier("lei", "529900T8BM49AURSDO55"),
            EntryIdentifier("wallet", "0xAb5801a7D398351b8bE11C439e05C5B3259aeC9B"),
            EntryIdentifier("email", "sales@nvtrade.example"),
            EntryIdentifier("website", "https://www.nv-intl.example/"),
            EntryIdentifier("registration", "HE418823"),
        ),
    ),
    Entry("tekhnoprom", "OOO TEKHNOPROM SIBIR", "organisation"),
    Entry("kraskino", "KRASKINO SCIENTIFIC INSTITUTE OF PRECISION INSTRUMENTS", "organisation"),
    Entry("argument", "JSC ARGUMENT", "organisation"),
    Entry("destiny", "DESTINY", "vessel", identifiers=(EntryIdentifier("imo", "IMO 9074729"),)),
]


@pytest.fixture(scope="session")
def entries():
    return ENTRIES


@pytest.fixture(scope="session")
def matcher():
    return Matcher.from_entries({"test": ENTRIES})


@pytest.fixture(scope="session")
def find_matches(matcher):
    """A function that returns the matches of one payment. Other keywords are the creditor's fields."""

    def match_payment(text=None, entities=(), relations=(), matcher=matcher, debtor=None, **creditor_fields):
        payment = Payment(text=text, debtor=debtor, creditor=Party(**creditor_fields))
        return matcher.match(FieldBatch([Record(payment, Source(index=0, count=1))]), [entities], [relations])[0]

    return match_payment


@pytest.fixture(scope="session")
def score_against_name():
    """A function that returns the best `NameScore` of a text against one listed name, regardless of the threshold."""

    def compute_best_score(text, listed_name, entry_type, *, in_text=False, aliases=()):
        matcher = Matcher.from_entries({"test": [Entry("1", listed_name, entry_type, aliases)]})
        payment = Payment(text=text) if in_text else Payment(creditor=Party(text))
        batch = FieldBatch([Record(payment, Source(index=0, count=1))])
        comparisons = matcher.iterate_comparisons(batch, np.full(len(batch.texts), -np.inf))
        scores = [score_name(comparison) for _, comparison in comparisons]
        return max(scores, key=lambda name_score: name_score.score, default=None)

    return compute_best_score


@pytest.fixture(scope="session")
def ofac_screener(shared):
    return Screener(lists=[str(shared / "lists" / "ofac_sdn")])
