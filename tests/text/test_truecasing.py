import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.events import Party, Payment, Record, Source
from wirescreen.text.field_batch import FieldBatch
from wirescreen.text.truecasing import CASE_LOWER, CASE_TITLE, CASE_UPPER, CaseRestorer, choose_case


def restore_payments(*payments):
    return CaseRestorer.load().restore_batch_case(
        FieldBatch([Record(payment, Source(index=0, count=1)) for payment in payments])
    )


@pytest.mark.parametrize(
    ("ignored", "has_synsets", "is_name", "is_organisation_or_place", "case"),
    [
        (True, True, True, True, CASE_LOWER),
        (False, True, True, True, CASE_TITLE),
        (False, True, False, True, CASE_LOWER),  # the pseudo-code consults these two lists only where WordNet is silent
        (False, False, True, True, CASE_UPPER),
        (False, False, False, False, CASE_TITLE),
    ],
)
def test_choose_case_each_branch_follows_algorithm_1(ignored, has_synsets, is_name, is_organisation_or_place, case):
    list_membership = {"is_name": is_name, "is_organisation_or_place": is_organisation_or_place}
    assert choose_case(is_ignored=ignored, has_synsets=has_synsets, **list_membership) == case


@pytest.mark.parametrize(
    ("text", "restored"),
    [
        ("REF ROBERT REASON SHOP RENTAL", "ref Robert reason shop rental"),
        ("REF 112233999 - REASON SPEEDING FINE", "ref 112233999 - reason speeding fine"),
        ("PAYMENTS TO tesco ltd FOR THE QWZRTK", "payments to TESCO LTD for the Qwzrtk"),
        ("ÉLODWEN\nЩУРБЕНЯК", "Élodwen\nЩурбеняк"),
    ],
)
def test_restore_batch_wire_text_gets_expected_case(text, restored):
    assert restore_payments(Payment(text=text)) == [restored]


def test_restore_batch_without_text_returns_none():
    name_only_payment = Payment(creditor=Party(name="JOHN MILLER"))
    assert restore_payments(
        name_only_payment, Payment(text="JOHN MILLER", debtor=Party(name="X")), name_only_payment
    ) == [None, "John Miller", None]


@given(st.lists(st.text(min_size=1), max_size=4))
def test_restore_batch_any_text_preserves_offsets(texts):
    for text, restored in zip(texts, restore_payments(*(Payment(text=text) for text in texts)), strict=True):
        for before, after in zip(text, restored, strict=True):
            assert after in (before, before.lower(), before.upper())
