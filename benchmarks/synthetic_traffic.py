"""A synthetic month of a bank's payments: legitimate traffic, some of which resembles schemes, and injected schemes."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from wirescreen import Payment
from wirescreen.events import Party

MONTH_START = datetime(2026, 3, 1, tzinfo=UTC)
SCHEME_PATTERNS = ("structuring", "velocity", "fan-in", "fan-out", "pass-through")
# The kinds of legitimate account whose activity resembles a scheme.
_UNLABELLED_PAYROLL = "payroll with no purpose text"
_LARGE_SUPPLIER_RUN = "runs to 10 or more suppliers"
HARD_NEGATIVE_KINDS = (_UNLABELLED_PAYROLL, _LARGE_SUPPLIER_RUN, "lawyer")

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_FIRST_ACCOUNT_NUMBER = 10_000_000
_PAYMENTS_PER_PERSON = 12
_PAYMENTS_PER_SCHEME = 2000
_PAYMENTS_PER_DUPLICATE = 200
_EMPLOYED_PERCENT = 60
_TENANT_PERCENT = 35
_PEOPLE_PER_UTILITY = 5000
_PEOPLE_PER_LAWYER = 5000
_PEOPLE_PER_HOUSE_SALE = 1000
_PEOPLE_PER_MERCHANT = 25
_EMPLOYEES_PER_SUPPLIER = 8
_LARGE_SUPPLIER_COUNT = 10
_SAVINGS_PROBABILITY = 0.3
_LATE_PROBABILITY = 0.05
_MAX_DELAY_SECONDS = 48 * _HOUR
_DISGUISE_PROBABILITY = 0.05
_REFERENCE_MODULUS = 9973

# `#` is replaced with a number. The last text of each legitimate category does not state the payment's purpose.
_TEXTS_BY_CATEGORY = {
    "payroll": ["SALARY MARCH", "PAYROLL #", "Wages week #", "NET PAY MAR 2026", "Gehalt 03/2026", "Salaire mars",
                "ACME #"],
    "rent": ["RENT MARCH", "Rent flat #", "Miete März", "Loyer mars", "monthly rent", "RENT APT #", "FLAT #B"],
    "bill": ["ELECTRICITY #", "Water bill #", "Gas and power", "BROADBAND #", "ACCT #"],
    "sale": ["CARD PURCHASE #", "Order #", "POS #", "#"],
    "invoice": ["INVOICE #", "INV # PARTS", "Rechnung #", "Consulting March", "PO #"],
    "private": ["dinner", "thanks", "Birthday present", "tickets", ""],
    "savings": ["to savings", "Transfer"],
    "house": ["Completion monies # High St", "House purchase", "Matter #"],
    "cover": ["", "Transfer", "INVOICE #", "loan", "gift", "Consulting", "family support", "Order #", "thanks", "car"],
    "disguise": ["SALARY MARCH", "RENT MARCH"],
}  # fmt: skip


class _SyntheticTransfer(NamedTuple):
    elapsed_seconds: float  # since MONTH_START
    amount: float
    debtor_account: str
    creditor_account: str
    text_template: str


class SyntheticMonth:
    """`kind_by_account` labels the legitimate accounts, and `scheme_by_account` those with an injected scheme."""

    def __init__(self, payment_count: int, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._transfers: list[_SyntheticTransfer] = []
        self.kind_by_account: dict[str, str] = {}
        self._people = [self._create_account("person") for _ in range(payment_count // _PAYMENTS_PER_PERSON)]
        self._add_payrolls(rng.sample(self._people, len(self._people) * _EMPLOYED_PERCENT // 100))
        self._add_rents(rng.sample(self._people, len(self._people) * _TENANT_PERCENT // 100))
        self._add_household_payments()
        self._add_house_sales()
        self._add_retail_sales(payment_count - len(self._transfers))
        scheme_accounts = rng.sample(self._people, payment_count // _PAYMENTS_PER_SCHEME)
        self.scheme_by_account = {
            account: SCHEME_PATTERNS[index % len(SCHEME_PATTERNS)] for index, account in enumerate(scheme_accounts)
        }
        for account, pattern in self.scheme_by_account.items():
            self._inject_scheme(account, pattern)
            del self.kind_by_account[account]

    def iter_payments(self) -> Iterator[Payment]:
        """Yield the payments in arrival order: 1 in 20 is up to 48 hours late, and 1 in 200 is duplicated."""
        rng, transfers = self._rng, self._transfers

        def sample_arrival_time(index: int) -> float:
            delay_seconds = rng.uniform(0, _MAX_DELAY_SECONDS) if rng.random() < _LATE_PROBABILITY else 0
            return transfers[index].elapsed_seconds + delay_seconds

        indexes = range(len(transfers))
        duplicate_indexes = rng.sample(indexes, len(transfers) // _PAYMENTS_PER_DUPLICATE)
        for index in sorted([*indexes, *duplicate_indexes], key=sample_arrival_time):
            transfer = transfers[index]
            yield Payment(
                id=f"p{index}",
                time=MONTH_START + timedelta(seconds=int(transfer.elapsed_seconds)),
                amount=Decimal(f"{transfer.amount:.2f}"),
                currency="USD",
                debtor=Party(account=transfer.debtor_account),
                creditor=Party(account=transfer.creditor_account),
                text=transfer.text_template.replace("#", str(index % _REFERENCE_MODULUS)) or None,
            )

    def _create_account(self, kind: str) -> str:
        account = str(_FIRST_ACCOUNT_NUMBER + len(self.kind_by_account))
        self.kind_by_account[account] = kind
        return account

    def _add_transfer(self, elapsed_seconds: float, amount: float, debtor: str, creditor: str, text: str) -> None:
        self._transfers.append(_SyntheticTransfer(elapsed_seconds, amount, debtor, creditor, text))

    def _sample_time(self, first_day: int = 0, day_count: int = 30) -> float:
        """Return seconds since `MONTH_START`. The time of day is between 06:00 and 23:00, with a mode of 13:00."""
        return (first_day + self._rng.randrange(day_count)) * _DAY + self._rng.triangular(6, 23, 13) * _HOUR

    def _sample_lognormal(self, median: float, sigma: float) -> float:
        return median * self._rng.lognormvariate(0, sigma)

    def _sample_text(self, category: str) -> str:
        return self._rng.choice(_TEXTS_BY_CATEGORY[category])

    def _split_into_groups(self, people: list[str], median: float, sigma: float) -> Iterator[list[str]]:
        """Consume `people`, and yield groups whose sizes are log-normally distributed."""
        while people:
            group_size = 1 + int(self._sample_lognormal(median, sigma))
            yield people[:group_size]
            del people[:group_size]

    def _add_payrolls(self, employees: list[str]) -> None:
        """Each employer pays its staff in one run, and twice a month pays a number of suppliers that grows with it."""
        rng = self._rng
        staff_by_employer = {
            self._create_account("employer"): staff for staff in self._split_into_groups(employees, median=6, sigma=1.4)
        }
        employers = list(staff_by_employer)
        for employer, staff in staff_by_employer.items():
            payroll_time = self._sample_time(first_day=24, day_count=5)
            text = self._sample_text("payroll")
            interval_seconds = rng.choice([0, 0, 1, 20])
            supplier_count = min(1 + len(staff) // _EMPLOYEES_PER_SUPPLIER, len(employers))
            if supplier_count >= _LARGE_SUPPLIER_COUNT:
                self.kind_by_account[employer] = _LARGE_SUPPLIER_RUN
            elif text == _TEXTS_BY_CATEGORY["payroll"][-1]:
                self.kind_by_account[employer] = _UNLABELLED_PAYROLL
            for index, employee in enumerate(staff):
                salary = self._sample_lognormal(median=2900, sigma=0.5)
                self._add_transfer(payroll_time + index * interval_seconds, salary, employer, employee, text)
                if rng.random() < _SAVINGS_PROBABILITY:
                    savings_time = payroll_time + rng.uniform(1, 30) * _HOUR
                    amount = self._sample_lognormal(median=500, sigma=0.9)
                    savings_account = self._create_account("savings")
                    self._add_transfer(savings_time, amount, employee, savings_account, self._sample_text("savings"))
            run_times = [self._sample_time(first_day, day_count=5) for first_day in (3, 17)]
            for run_time in run_times:
                for index, supplier in enumerate(rng.sample(employers, supplier_count)):
                    invoice_time = run_time + index * interval_seconds
                    amount = self._sample_lognormal(median=900, sigma=1.2)
                    self._add_transfer(invoice_time, amount, employer, supplier, self._sample_text("invoice"))

    def _add_rents(self, tenants: list[str]) -> None:
        """Most landlords have one or two tenants, and a few have hundreds. Rent is due on the first of the month."""
        for tenant_group in self._split_into_groups(tenants, median=1, sigma=1.7):
            landlord = self._create_account("landlord")
            for tenant in tenant_group:
                rent_time = self._sample_time(day_count=self._rng.choice([1, 1, 5]))
                amount = self._sample_lognormal(median=1200, sigma=0.4)
                self._add_transfer(rent_time, amount, tenant, landlord, self._sample_text("rent"))

    def _add_household_payments(self) -> None:
        """Each person pays one utility bill, and makes one private transfer."""
        rng = self._rng
        utilities = [self._create_account("utility") for _ in range(1 + len(self._people) // _PEOPLE_PER_UTILITY)]
        for person in self._people:
            bill_time, amount = self._sample_time(), self._sample_lognormal(median=90, sigma=0.6)
            self._add_transfer(bill_time, amount, person, rng.choice(utilities), self._sample_text("bill"))
            friend = rng.choice(self._people)
            transfer_time, amount = self._sample_time(), self._sample_lognormal(median=45, sigma=1.4)
            self._add_transfer(transfer_time, amount, person, friend, self._sample_text("private"))

    def _add_house_sales(self) -> None:
        """A lawyer's client account receives the price, and forwards 98% of it three hours later."""
        rng = self._rng
        lawyers = [self._create_account("lawyer") for _ in range(1 + len(self._people) // _PEOPLE_PER_LAWYER)]
        for _ in range(len(self._people) // _PEOPLE_PER_HOUSE_SALE):
            buyer, seller = rng.sample(self._people, 2)
            lawyer = rng.choice(lawyers)
            sale_time, price = self._sample_time(), self._sample_lognormal(median=280_000, sigma=0.5)
            text = self._sample_text("house")
            self._add_transfer(sale_time, price, buyer, lawyer, text)
            self._add_transfer(sale_time + 3 * _HOUR, price * 0.98, lawyer, seller, text)

    def _add_retail_sales(self, sale_count: int) -> None:
        """The largest merchant receives a ninth of all sales. One in twenty sells expensive goods, such as sofas."""
        rng = self._rng
        merchants = [
            (self._create_account("merchant"), 400 if index % 20 == 19 else 28)
            for index in range(len(self._people) // _PEOPLE_PER_MERCHANT)
        ]
        zipf_weights = [1 / rank for rank in range(1, len(merchants) + 1)]
        for merchant, median_price in rng.choices(merchants, zipf_weights, k=sale_count):
            sale_time, amount = self._sample_time(), self._sample_lognormal(median_price, sigma=1)
            self._add_transfer(sale_time, amount, rng.choice(self._people), merchant, self._sample_text("sale"))

    def _inject_scheme(self, account: str, pattern: str) -> None:
        """Add a scheme to the legitimate payments of `account`. One scheme in twenty is labelled as salary or rent."""
        rng = self._rng
        start_time = self._sample_time(day_count=29)
        text = self._sample_text("disguise" if rng.random() < _DISGUISE_PROBABILITY else "cover")

        def add_transfers(
            amounts: list[float], window_start: float, duration: float, counterparty_count: int, inbound: bool = False
        ) -> None:
            counterparties = rng.sample(self._people, counterparty_count)
            for index, amount in enumerate(amounts):
                counterparty = counterparties[index % counterparty_count]
                debtor, creditor = (counterparty, account) if inbound else (account, counterparty)
                self._add_transfer(window_start + rng.uniform(0, duration), amount, debtor, creditor, text)

        transfer_count = rng.randint(12, 40)
        match pattern:
            case "structuring":
                amounts = [rng.uniform(9000, 9999) for _ in range(rng.randint(3, 7))]
                add_transfers(amounts, start_time, rng.uniform(1, 24) * _HOUR, counterparty_count=3)
            case "velocity":
                amounts = [rng.uniform(200, 1500) for _ in range(transfer_count)]
                add_transfers(amounts, start_time, rng.uniform(5, 70) * _MINUTE, counterparty_count=3)
            case "pass-through":
                inbound_amount, outbound_count = rng.uniform(12_000, 200_000), rng.randint(1, 4)
                add_transfers([inbound_amount], start_time, duration=0, counterparty_count=1, inbound=True)
                amounts = [inbound_amount * rng.uniform(0.92, 1) / outbound_count] * outbound_count
                add_transfers(amounts, start_time + 5 * _MINUTE, rng.uniform(1, 22) * _HOUR, outbound_count)
            case "fan-in" | "fan-out":
                amounts = [rng.uniform(400, 3000) for _ in range(transfer_count)]
                duration = rng.uniform(2, 28) * _HOUR
                add_transfers(amounts, start_time, duration, transfer_count, inbound=pattern == "fan-in")
