"""Input size limits. A message that exceeds a limit is rejected as a whole; text is never truncated."""

from wirescreen.errors import Rejected

MEBIBYTE = 1 << 20

MAX_MESSAGE_BYTES = 16 * MEBIBYTE  # XML and CSV files are streamed, so they may be any size
MAX_FIELD_LENGTH = 50_000  # characters; the longest field in the standards, MT103's 77T, has 9,000
MAX_NESTING_DEPTH = 100
MAX_PATH_LENGTH = 1_000  # characters
MAX_VALUES_PER_PAYMENT = 50_000
MAX_PAYMENTS_PER_MESSAGE = 100_000  # the results of one message are all in memory at once
MAX_COLUMN_COUNT = 2_000
MAX_XML_ATTRIBUTE_COUNT = 200  # of one element; lxml takes quadratic time to list them
MAX_XML_MARKUP_PER_MEBIBYTE = 70_000  # elements and attributes; a message with minimal values has 50,000


def create_message_size_error() -> Rejected:
    """Create the error for a message that exceeds `MAX_MESSAGE_BYTES`."""
    return Rejected("too-large", f"the message size exceeds the limit of {MAX_MESSAGE_BYTES // MEBIBYTE} MiB")


def create_nesting_error() -> Rejected:
    """Create the error for a message that exceeds `MAX_NESTING_DEPTH` or `MAX_PATH_LENGTH`."""
    return Rejected(
        "too-deep",
        f"the nesting depth exceeds {MAX_NESTING_DEPTH} levels, or a path exceeds {MAX_PATH_LENGTH:,} characters",
    )


def create_field_length_error(field_description: str) -> Rejected:
    """Create the error for a field that exceeds `MAX_FIELD_LENGTH`.

    `field_description` is logged, so it must not contain text from the message, such as a key chosen by the sender.
    """
    return Rejected("too-large", f"{field_description} exceeds the limit of {MAX_FIELD_LENGTH:,} characters")


def check_value_count(value_count: int) -> None:
    """Raise `Rejected` if `value_count` exceeds `MAX_VALUES_PER_PAYMENT`."""
    if value_count > MAX_VALUES_PER_PAYMENT:
        raise Rejected("too-large", f"a payment exceeds the limit of {MAX_VALUES_PER_PAYMENT:,} values")


def check_payment_count(payment_count: int) -> None:
    """Raise `Rejected` if `payment_count` exceeds `MAX_PAYMENTS_PER_MESSAGE`."""
    if payment_count > MAX_PAYMENTS_PER_MESSAGE:
        raise Rejected("too-large", f"the message exceeds the limit of {MAX_PAYMENTS_PER_MESSAGE:,} payments")
