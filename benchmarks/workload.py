"""The payments for `make bench`: real wire texts, between parties with generated names from many countries."""

import json
import random
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from faker import Faker

from wirescreen.config.settings import Settings
from wirescreen.watchlists.entries import Entry
from wirescreen.watchlists.list_manager import ListManager

type _WordPools = dict[str, list[str]]  # by kind of word, such as "city"

SHARED_DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data"
WATCHLIST_PATHS = [str(SHARED_DATA_DIRECTORY / "lists" / name) for name in ("ofac_sdn", "un/consolidated.xml")]
WATCHLIST_FLAGS = [argument for path in WATCHLIST_PATHS for argument in ("--list", path)]

_LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL", "pt_BR", "en_IN", "tr_TR", "id_ID")
_INDUSTRIES = ("", "Trading", "Logistics", "Foods", "Engineering", "Consulting", "Textiles", "Medical")
_POOL_SIZE = 1500  # per kind of word and country
_LISTED_CREDITOR_PROBABILITY = 0.007
_COMPANY_PROBABILITY = 0.35
_SPLICED_SURNAME_PROBABILITY = 0.5  # a surname spliced from two others misses the process's word caches
_AMOUNT_LOG_MEAN, _AMOUNT_LOG_SIGMA = 5.5, 1.3
_ACCOUNT_DIGIT_COUNT = 10
_REFERENCE_DIGIT_COUNT = 7
_NUMBER_PATTERN = re.compile(r"\d{3,}")


def load_listed_entries() -> list[Entry]:
    """Return the entries of the OFAC and UN lists."""
    list_manager = ListManager(WATCHLIST_PATHS, Settings().refresh, Path(Settings().cache_dir))
    return [entry for edition in list_manager.editions for entry in edition.read_entries()]


class PaymentWorkload:
    """A seeded stream of payments. Every id, account and reference is unique, as is nearly every name."""

    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self._seed = seed
        self._generated_count = 0
        self._pools_by_country = {locale[-2:]: _build_word_pools(locale, seed) for locale in _LOCALES}
        wire_text_lines = (SHARED_DATA_DIRECTORY / "wire" / "dev.jsonl").read_text("utf-8").splitlines()
        self._labelled_texts = [json.loads(line) for line in wire_text_lines]
        self._listed_names = [entry.name for entry in load_listed_entries() if entry.type in ("person", "organisation")]
        self._start_time = datetime.now(UTC) - timedelta(hours=12)

    def generate_payments(self, count: int) -> list[dict[str, Any]]:
        """Return the next `count` payments."""
        return [self._generate_payment() for _ in range(count)]

    def generate_messages(self, count: int) -> list[bytes]:
        """Return the next `count` payments, encoded as JSON."""
        return [json.dumps(self._generate_payment()).encode() for _ in range(count)]

    def generate_text(self) -> str:
        """Return a real wire text in which numbers and person names are replaced with random ones."""
        labelled_text = self._rng.choice(self._labelled_texts)
        text = labelled_text["text"]
        for span in reversed(labelled_text["entities"]):
            if span["type"] == "PER":
                person_name = self._generate_person_name(self._pools_by_country["US"]).upper()
                text = text[: span["start"]] + person_name + text[span["end"] :]
        text = _NUMBER_PATTERN.sub(lambda number: self._generate_number(len(number[0])), text)
        return f"{text} REF {self._generate_number(_REFERENCE_DIGIT_COUNT)}"

    def _generate_payment(self) -> dict[str, Any]:
        rng = self._rng
        self._generated_count += 1
        creditor = self._generate_party()
        if rng.random() < _LISTED_CREDITOR_PROBABILITY:
            creditor["name"] = rng.choice(self._listed_names)
        payment_time = self._start_time + timedelta(milliseconds=self._generated_count)
        return {
            "id": f"b{self._seed}-{self._generated_count}",
            "time": payment_time.isoformat(timespec="milliseconds"),
            "amount": f"{rng.lognormvariate(_AMOUNT_LOG_MEAN, _AMOUNT_LOG_SIGMA):.2f}",
            "currency": rng.choice(("USD", "EUR", "GBP")),
            "rail": rng.choice(("swift", "sepa", "ach")),
            "debtor": self._generate_party(),
            "creditor": creditor,
            "text": self.generate_text(),
        }

    def _generate_party(self) -> dict[str, str]:
        rng = self._rng
        country = rng.choice(list(self._pools_by_country))
        pools = self._pools_by_country[country]
        if rng.random() < _COMPANY_PROBABILITY:
            name = f"{self._generate_surname(pools)} {rng.choice(pools['company'])}"
        else:
            name = self._generate_person_name(pools)
        return {
            "name": name,
            "account": self._generate_number(_ACCOUNT_DIGIT_COUNT),
            "address": f"{rng.randint(1, 199)} {rng.choice(pools['street_name'])}, {rng.choice(pools['city'])}",
            "country": country,
        }

    def _generate_person_name(self, pools: _WordPools) -> str:
        return f"{self._rng.choice(pools['first_name'])} {self._generate_surname(pools)}"

    def _generate_surname(self, pools: _WordPools) -> str:
        surname, other_surname = self._rng.choices(pools["last_name"], k=2)
        if self._rng.random() < _SPLICED_SURNAME_PROBABILITY:
            return surname[:4] + other_surname[-4:].lower()
        return surname

    def _generate_number(self, digit_count: int) -> str:
        return str(self._rng.randrange(10 ** (digit_count - 1), 10**digit_count))


def _build_word_pools(locale: str, seed: int) -> _WordPools:
    faker = Faker(locale, use_weighting=False)
    faker.seed_instance(seed)
    pools = {
        kind: [getattr(faker, kind)() for _ in range(_POOL_SIZE)]
        for kind in ("first_name", "last_name", "street_name", "city")
    }
    return pools | {"company": [f"{industry} {faker.company_suffix()}".strip() for industry in _INDUSTRIES * 4]}
