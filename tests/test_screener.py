from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen import Party, Payment, Rejected, Screener
from wirescreen.demo.payment_generator import generate_demo_payments
from wirescreen.events import PARTY_ROLES

LISTED_NAME = "Kestrelmoor Shipping Limited"


@pytest.fixture(scope="module")
def screener():
    return Screener(lists=["sample"])


def remove_timestamps(results):
    return [msgspec.structs.replace(result, screened_at=None) for result in results]


def test_screen_alone_on_threads_equals_batch_results(screener):
    payments = list(islice(generate_demo_payments(None, seed=5), 600))
    batch_results = screener.screen_batch(payments)
    assert {result.decision for result in batch_results} >= {"clear", "review"}
    with ThreadPoolExecutor(3) as executor:
        single_results = list(executor.map(Screener(lists=["sample"]).screen, reversed(payments)))
    assert remove_timestamps(reversed(single_results)) == remove_timestamps(batch_results)


@pytest.mark.parametrize("role", PARTY_ROLES)
@pytest.mark.parametrize("field", ["name", "address", "account", "bic", "country", "birth_date"])
def test_screen_listed_name_in_any_party_field_alerts(screener, role, field):
    result = screener.screen({"text": "INVOICE", role: {field: LISTED_NAME}})
    assert result.decision != "clear"
    assert [match.entry_id for match in result.matches] == ["S-104"]


@pytest.mark.parametrize("field", ["id", "rail", "purpose_code", "currency", "amount", "time", "text", "note"])
def test_screen_listed_name_in_any_payment_field_matches(screener, field):
    result = screener.screen({"debtor": {"name": "Tom Ashby"}, field: LISTED_NAME})
    assert [match.entry_id for match in result.matches] == ["S-104"]


def test_screen_object_dict_and_bytes_give_equal_results(screener):
    payment = Payment(id="1", intermediaries=[Party(name=LISTED_NAME)], text="FREIGHT")
    results = [screener.screen(payment), screener.screen(msgspec.to_builtins(payment))]
    results += screener.screen_message(msgspec.json.encode(payment))
    assert remove_timestamps(results) == remove_timestamps(results[:1]) * 3
    assert results[0].matches[0].field == "intermediaries.0.name"


def test_screen_empty_batch_returns_nothing_and_empty_payment_is_rejected(screener):
    assert screener.screen_batch([]) == []
    with pytest.raises(Rejected):
        screener.screen({"amount": "5.00"})


@given(before=st.text(max_size=30), after=st.text(max_size=30))
def test_screen_any_text_spans_index_original_text(screener, before, after):
    result = screener.screen({"text": f"{before} {LISTED_NAME} {after}"})
    assert "S-104" in [match.entry_id for match in result.matches]
    for span in (*result.entities, *result.matches):
        assert result.payment.text[span.start : span.end] == span.text
