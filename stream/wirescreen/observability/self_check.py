"""Screens a built-in payment, to distinguish an invalid record from a faulty screener, and to load the kernels."""

from datetime import UTC, datetime
from decimal import Decimal

from wirescreen.errors import WirescreenError
from wirescreen.events import Party, Payment, Record, Source
from wirescreen.screener import Screener


class SelfCheckError(WirescreenError):
    """Screening fails regardless of the payment: stop without committing offsets."""


def run_self_check(screener: Screener) -> None:
    """Raise `SelfCheckError` unless `screener` screens an ordinary payment and matches a name from its index."""
    payment = Payment(
        id="self-check",
        time=datetime.now(UTC),
        amount=Decimal("1250.00"),
        currency="USD",
        rail="swift",
        debtor=Party("Margaret Ellison", "GB82WEST12345698765432", address="4 Alder Close, Leeds", country="GB"),
        creditor=Party("ABC India Ltd", "10442871", address="12 Marine Drive, Mumbai", country="IN"),
        creditor_agent=Party(bic="DEUTDEFF"),
        text="REF 20418 SHOP RENTAL ON BEHALF OF ROBERT HALE OF YORK CARD 4111 1111 1111 1111",
    )
    try:
        screener.screen_records([Record(payment, Source(index=0, count=1), {"note": "Zürich office"})])
        is_index_valid = screener.verify_index()
    except Exception as error:
        raise SelfCheckError(f"screening fails on the built-in payment ({type(error).__name__}: {error})") from error
    if not is_index_valid:
        raise SelfCheckError("a listed name does not match itself; delete `indexes` in `cache_dir`, and restart")
