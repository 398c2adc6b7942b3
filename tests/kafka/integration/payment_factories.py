"""Payments built from the real texts and names of the reference data."""

import json
import random

from wirescreen.demo.payment_generator import generate_demo_payments

_LISTED_NAME_PROBABILITY = 0.01


def generate_realistic_payments(reference_directory):
    def read_column(relative_path, key):
        lines = (reference_directory / relative_path).read_text(encoding="utf-8").splitlines()
        return [json.loads(line)[key] for line in lines]

    rng = random.Random(5)
    texts = read_column("wire/dev.jsonl", "text")
    unlisted_names = read_column("names/innocents.jsonl", "query")
    listed_names = read_column("names/manipulated.jsonl", "query")
    for payment in generate_demo_payments(None, seed=5):
        payment["text"] = f"{rng.choice(texts)} {rng.randrange(10**8)}"
        names = listed_names if rng.random() < _LISTED_NAME_PROBABILITY else unlisted_names
        payment["creditor"]["name"] = rng.choice(names)
        yield payment
