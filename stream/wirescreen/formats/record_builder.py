"""Builds a `Record` incrementally, for the parsers of all formats."""

from enum import StrEnum

from wirescreen.events import Party, Payment, Record, Source
from wirescreen.formats.limits import MAX_FIELD_LENGTH, create_field_length_error

EMPTY_PARTY = Party()

_PLACEHOLDER_SOURCE = Source(index=0, count=1)


class BooleanText(StrEnum):
    """The text of a JSON or Avro boolean in `unmapped`. Unlike the string "true", it is no part of an alert id."""

    TRUE = "true"
    FALSE = "false"

    def __repr__(self) -> str:
        return repr(self.value)


class RecordWithEmptyPaths(Record):
    """A record with the unmapped paths that have no value. These are not published, but a key may be a name."""

    empty_paths: tuple[str, ...] = ()


def add_unmapped_text(unmapped: dict[str, str], path: str, text: str) -> str:
    """Store `text` under `path`, with a `#N` suffix if `path` already has different text. Return the key."""
    key, number = path, 1
    while unmapped.setdefault(key, text) != text:
        number = max(number + 1, len(unmapped)) if number > 1 else 2  # skips the numbers that may be in use
        key = f"{path}#{number}"
    return key


class RecordBuilder:
    """Accumulates one payment. Text that maps to no field is stored in `unmapped`, so that it is still scanned."""

    __slots__ = ("_duplicate_path_number", "payment", "unmapped", "unreadable")

    def __init__(self) -> None:
        self.payment = Payment()
        self.unmapped: dict[str, str] = {}
        self.unreadable: list[str] = []
        self._duplicate_path_number = 1

    def add_unmapped(self, path: str, text: str) -> None:
        """Store `text` under `path`. If `path` already has different text, append a `#N` suffix to it."""
        while self.unmapped.setdefault(path, text) != text:
            self._duplicate_path_number += 1
            path = f"{path}#{self._duplicate_path_number}"

    def set_field(self, field: str, parsed_value: object, path: str, original_text: str) -> None:
        """Set `field`. If `parsed_value` is None, mark it unreadable and store `original_text` under `path`."""
        if parsed_value is None:
            self.add_unmapped(path, original_text)
            if field not in self.unreadable:
                self.unreadable.append(field)
        else:
            setattr(self.payment, field, parsed_value)

    def add_party(self, role: str | None, party: Party) -> None:
        """Assign `party` to `role`. If `role` is None or already assigned, append it to the intermediaries."""
        payment = self.payment
        if role and getattr(payment, role) is None:
            setattr(payment, role, party)
        elif party != payment.debtor_agent and party != payment.creditor_agent:
            if payment.intermediaries is None:
                payment.intermediaries = [party]
            elif party != payment.intermediaries[-1]:
                payment.intermediaries.append(party)

    def set_statement_account(self, account: str, *, is_debit: bool) -> None:
        """Use a statement's `account` as the default account of the debtor in a debit, or the creditor in a credit."""
        role = "debtor" if is_debit else "creditor"
        party = getattr(self.payment, role) or Party()
        party.account = party.account or account
        setattr(self.payment, role, party)

    def build_record(self) -> Record:
        """Return the record, with a placeholder `source` that the caller replaces."""
        if len(self.payment.text or "") > MAX_FIELD_LENGTH:
            raise create_field_length_error("`text`")
        return Record(self.payment, _PLACEHOLDER_SOURCE, self.unmapped, self.unreadable)


def parse_currency_code(text: str) -> str | None:
    """Return `text` in upper case if it is three or four ASCII letters, else None."""
    code = text.strip().upper()
    return code if 3 <= len(code) <= 4 and code.isascii() and code.isalpha() else None
