"""Labelled payment text for training: generated from the grammar, or read from the written examples."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

from wirescreen.training.generator.grammar_loader import TextGrammar
from wirescreen.training.generator.labelled_text import LabelledText, parse_bracketed_text, parse_marked_text
from wirescreen.training.generator.noise import add_noise

GRAMMAR_DIRECTORY = Path(__file__).parent / "grammar"
WRITTEN_TEXT_DIRECTORY = Path(__file__).parent.parent / "data" / "wire"


def generate_texts(count: int, seed: int, field: str = "text") -> Iterator[LabelledText]:
    """Generate `count` values of `field`: a payment's `text`, or a party's `name` or `address`.

    The sequence depends only on `seed` and `field`, so a smaller `count` gives a prefix of a larger one.
    """
    return islice(_generate_indefinitely(f"{field}_field", Random(f"{field} {seed}")), count)


def load_written_texts() -> list[LabelledText]:
    """Load the model-written, model-labelled texts in `training/data/wire`."""
    return [
        parse_bracketed_text(line)
        for path in sorted(WRITTEN_TEXT_DIRECTORY.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line and not line.startswith("# ")
    ]


@cache
def load_default_grammar() -> TextGrammar:
    """Compile the grammar in `GRAMMAR_DIRECTORY`, once per process."""
    return TextGrammar(GRAMMAR_DIRECTORY)


def _generate_indefinitely(rule_name: str, random: Random) -> Iterator[LabelledText]:
    grammar = load_default_grammar()
    while True:
        labelled_text = parse_marked_text(add_noise(grammar.expand_rule(rule_name, random), random))
        if labelled_text.text.strip():
            yield labelled_text
