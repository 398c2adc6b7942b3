"""Flattens the fields of many payments into parallel sequences, so that each stage makes one pass over all of them."""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from wirescreen.events import PARTY_ROLES, Party, Payment, Record
from wirescreen.text.tokenizer import tokenize

(
    FIELD_TEXT,
    FIELD_NAME,
    FIELD_ADDRESS,
    FIELD_ACCOUNT,
    FIELD_BIC,
    FIELD_IDENTIFIER,
    FIELD_COUNTRY,
    FIELD_UNMAPPED,  # a string that the input mapping does not cover
    FIELD_CODE,  # an id, a rail, a purpose code or a birth date
) = range(9)

_PARTY_FIELDS = ("name", "address", "account", "bic", "country", "birth_date")
_COLUMN_COUNT = 5  # text, path, kind, payment index, party
_get_role_parties = attrgetter(*PARTY_ROLES)


class FieldBatch:
    """The non-empty fields of `records`. Field `i` is `texts[i]`, at `paths[i]` of payment `payment_indexes[i]`.

    It is also text `i` of `tokens`. The fields of a payment are consecutive, and so are those of a party.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        flat_values: list[Any] = []  # row-major and flat: a tuple for each field costs twice as much
        for payment_index, record in enumerate(records):
            _append_fields(flat_values, payment_index, record)
        self.texts: Sequence[str] = flat_values[0::_COLUMN_COUNT]
        self.paths: Sequence[str] = flat_values[
            1::_COLUMN_COUNT
        ]  # "text", "intermediaries.0.bic", or a key of `unmapped`
        self.kinds = np.frombuffer(bytes(flat_values[2::_COLUMN_COUNT]), np.uint8)
        self.payment_indexes: Sequence[int] = flat_values[3::_COLUMN_COUNT]
        self.parties: Sequence[Party | None] = flat_values[4::_COLUMN_COUNT]  # the party that contains each field
        self.tokens = tokenize(self.texts)

    def __len__(self) -> int:
        """Return the number of payments."""
        return len(self.records)


def get_parties(payment: Payment) -> list[tuple[str, Party]]:
    """Return the path and the value of each party of `payment`."""
    role_parties = zip(PARTY_ROLES, _get_role_parties(payment), strict=False)
    parties = [(role, party) for role, party in role_parties if party is not None]
    if payment.intermediaries:
        parties += [(f"intermediaries.{i}", party) for i, party in enumerate(payment.intermediaries)]
    return parties


@lru_cache(maxsize=64)
def _get_field_paths(party_path: str) -> list[str]:
    return [f"{party_path}.{field}" for field in _PARTY_FIELDS]


def _append_fields(flat_values: list[Any], payment_index: int, record: Record) -> None:
    payment = record.payment
    if payment.text:
        flat_values += (payment.text, "text", FIELD_TEXT, payment_index, None)
    for party_path, party in get_parties(payment):
        name_path, address_path, account_path, bic_path, country_path, birth_date_path = _get_field_paths(party_path)
        if party.name:
            flat_values += (party.name, name_path, FIELD_NAME, payment_index, party)
        if party.address:
            flat_values += (party.address, address_path, FIELD_ADDRESS, payment_index, party)
        if party.account:
            flat_values += (party.account, account_path, FIELD_ACCOUNT, payment_index, party)
        if party.bic:
            flat_values += (party.bic, bic_path, FIELD_BIC, payment_index, party)
        if party.country:
            flat_values += (party.country, country_path, FIELD_COUNTRY, payment_index, party)
        if party.birth_date:
            flat_values += (party.birth_date, birth_date_path, FIELD_CODE, payment_index, party)
        if party.identifiers:
            for i, identifier in enumerate(party.identifiers):
                flat_values += (identifier, f"{party_path}.identifiers.{i}", FIELD_IDENTIFIER, payment_index, party)
    if payment.id:
        flat_values += (payment.id, "id", FIELD_CODE, payment_index, None)
    if payment.rail:
        flat_values += (payment.rail, "rail", FIELD_CODE, payment_index, None)
    if payment.purpose_code:
        flat_values += (payment.purpose_code, "purpose_code", FIELD_CODE, payment_index, None)
    for path, text in record.unmapped.items():
        flat_values += (text, path, FIELD_UNMAPPED, payment_index, None)
