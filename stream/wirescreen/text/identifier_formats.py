"""The syntax of IBANs and BICs. These patterns check structure only: a mistyped IBAN still shows its country."""

import re

BIC_LENGTH_WITHOUT_BRANCH = 8
BIC_COUNTRY_SLICE = slice(4, 6)

# The electronic forms: upper case, without separators.
COMPACT_IBAN_PATTERN = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{11,30}")
COMPACT_BIC_PATTERN = re.compile("[A-Z0-9]{4}[A-Z]{2}[A-Z0-9]{2}(?:[A-Z0-9]{3})?")

# Upper case, with optional spaces, as lists publish it.
PRINTED_IBAN_PATTERN = re.compile(r"[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}")

# A whole account or BIC field as users fill it in. Group 1 is the country code. A SWIFT logical terminal address has
# one character more than a BIC.
IBAN_FIELD_PATTERN = re.compile(r"[\s/]*(?:IBAN[\s:]*)?([A-Z]{2})[ -]?\d\d(?:[ -]?[A-Z\d]){11,30}\s*", re.IGNORECASE)
BIC_FIELD_PATTERN = re.compile(r"\s*[A-Z\d]{4} ?([A-Z]{2}) ?[A-Z\d]{2}(?: ?[A-Z\d]{3,4})?\s*", re.IGNORECASE)

# A BIC in free text, in the standard grouping. Only `XXX` may follow a space, since any other word could.
BIC_IN_TEXT_PATTERN = re.compile(
    r"[A-Za-z]{4} ?[A-Za-z]{2} ?[A-Za-z0-9]{2}(?:[A-Za-z0-9]{3}| (?:XXX|xxx))?(?![A-Za-z0-9])"
)
