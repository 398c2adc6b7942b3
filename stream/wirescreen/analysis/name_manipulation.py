"""Generates manipulated spellings of listed names, in the ways that `docs/matching.md` documents.

Nothing here depends on the matcher, and no generated name is filtered by whether it matches.
"""

import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, wraps
from itertools import islice
from random import Random
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from wirescreen.files.resources import get_gazetteer_path
from wirescreen.files.yaml_reader import read_yaml
from wirescreen.watchlists.entries import Entry

_SWIFT_LINE_LENGTH = 35
_LONG_WORD_PATTERN = re.compile(r"[^\W\d_]{5,}")  # a change to a shorter word often gives another name


class ManipulatedName(NamedTuple):
    """The `text` for a payment's `field`, which is expected to match the entry `entry_id`."""

    kind: str
    list_name: str
    entry_id: str
    listed_name: str
    text: str
    field: Literal["name", "text"]


class _Vocabulary(Struct, frozen=True):
    titles: list[str]
    middle_names: list[str]
    given_names: list[str]
    places: list[str]
    field_templates: list[str]
    text_templates: list[str]
    invisible_characters: str
    patronymic_suffixes: tuple[str, ...]
    legal_forms: list[list[str]]
    abbreviations: dict[str, str]
    transliterations: dict[str, str]
    look_alikes: dict[str, str]
    digits: dict[str, str]
    cyrillic: dict[str, str]


class _Name(NamedTuple):
    """A listed name in upper case. A person's name is in the order given names, surname."""

    text: str
    is_organisation: bool = False
    given_names: Sequence[str] = ()  # empty unless the party is a person
    surname: str = ""


# Returns None if it does not apply to the name.
type _Manipulation = Callable[[_Name, Random], str | None]


def generate_manipulated_names(
    entries_by_list: Mapping[str, Sequence[Entry]], sample_size: int, seed: int
) -> Iterator[ManipulatedName]:
    """Yield up to `sample_size` names for each of `MANIPULATION_KINDS`, from the primary names of distinct entries."""
    parties = [
        (list_name, entry, _parse_name(entry)) for list_name, entries in entries_by_list.items() for entry in entries
    ]
    for kind in MANIPULATION_KINDS:
        # Each kind has its own generator, so that its sample does not depend on the other kinds.
        yield from islice(_generate_kind(kind, parties, Random(f"{seed}:{kind}")), sample_size)


def _generate_kind(kind: str, parties: list[tuple[str, Entry, _Name]], random: Random) -> Iterator[ManipulatedName]:
    for list_name, entry, name in random.sample(parties, len(parties)):
        text = _MANIPULATIONS[kind](name, random)
        if text and (text != name.text or kind == "unchanged"):
            yield ManipulatedName(kind, list_name, entry.id, entry.name, text, "text" if kind == "in_text" else "name")


@cache
def _load_vocabulary() -> _Vocabulary:
    return msgspec.convert(read_yaml(get_gazetteer_path("lists/manipulations.yaml")), _Vocabulary)


@cache
def _compile_legal_form_pattern() -> re.Pattern[str]:
    """Match a legal form at the start or the end of a name, with the separator beside it."""
    forms = sorted((form for group in _load_vocabulary().legal_forms for form in group), key=len, reverse=True)
    alternatives = "|".join(map(re.escape, forms))
    return re.compile(rf"^({alternatives})\.? |,? ({alternatives})\.?$")


def _parse_name(entry: Entry) -> _Name:
    """Split a name. Without a type, a legal form implies an organisation, and otherwise a comma implies a person."""
    text = entry.name.upper()
    is_untyped = entry.type == "unknown"
    if entry.type == "organisation" or (is_untyped and _compile_legal_form_pattern().search(text)):
        return _Name(text, is_organisation=True)
    if entry.type != "person" and not (is_untyped and "," in text):
        return _Name(text)
    if "," in text:
        surname, _, given_text = text.partition(",")
    else:
        given_text, _, surname = text.rpartition(" ")
    given_names = given_text.replace(",", " ").split()
    return _Name(" ".join([*given_names, surname]), given_names=given_names, surname=surname)


def _replace_random_match(
    pattern: re.Pattern[str], text: str, random: Random, get_replacement: Callable[[str], str]
) -> str | None:
    if not (matches := list(pattern.finditer(text))):
        return None
    match = random.choice(matches)
    return text[: match.start()] + get_replacement(match[0]) + text[match.end() :]


def _apply_to_one_word(change_word: Callable[[str, Random], str]) -> _Manipulation:
    @wraps(change_word)
    def manipulate(name: _Name, random: Random) -> str | None:
        return _replace_random_match(_LONG_WORD_PATTERN, name.text, random, lambda word: change_word(word, random))

    return manipulate


@_apply_to_one_word
def _add_typo(word: str, random: Random) -> str:
    index = random.randrange(len(word))
    letter = random.choice(string.ascii_uppercase.replace(word[index], ""))
    return word[:index] + random.choice(["", letter, letter + word[index]]) + word[index + 1 :]


@_apply_to_one_word
def _transpose_letters(word: str, random: Random) -> str:
    index = random.randrange(len(word) - 1)
    return word[:index] + word[index + 1] + word[index] + word[index + 2 :]


@_apply_to_one_word
def _split_word(word: str, random: Random) -> str:
    index = random.randrange(2, len(word) - 1)
    return f"{word[:index]} {word[index:]}"


@_apply_to_one_word
def _space_letters(word: str, random: Random) -> str:
    return " ".join(word)


@_apply_to_one_word
def _wrap_line(word: str, random: Random) -> str:
    index = random.randrange(1, len(word))
    return f"{word[:index]}\n{word[index:]}"


@_apply_to_one_word
def _insert_invisible_character(word: str, random: Random) -> str:
    index = random.randrange(1, len(word))
    return word[:index] + random.choice(_load_vocabulary().invisible_characters) + word[index:]


@_apply_to_one_word
def _substitute_look_alikes(word: str, random: Random) -> str:
    return _substitute_letters(word, _load_vocabulary().look_alikes, random)


@_apply_to_one_word
def _substitute_digits(word: str, random: Random) -> str:
    return _substitute_letters(word, _load_vocabulary().digits, random)


def _substitute_letters(word: str, replacements: Mapping[str, str], random: Random) -> str:
    indexes = [index for index, letter in enumerate(word) if letter in replacements]
    chosen_indexes = random.sample(indexes, min(random.randint(1, 2), len(indexes)))
    return "".join(replacements[letter] if index in chosen_indexes else letter for index, letter in enumerate(word))


def _reorder_words(name: _Name, random: Random) -> str | None:
    words = name.text.split()
    if len(words) < 2:
        return None
    index = random.randrange(1, len(words))
    return " ".join(words[index:] + words[:index])


def _join_words(name: _Name, random: Random) -> str | None:
    return _replace_random_match(re.compile(r"(?<=\w) (?=\w)"), name.text, random, lambda _: "")


def _add_title(name: _Name, random: Random) -> str | None:
    return f"{random.choice(_load_vocabulary().titles)} {name.text}" if name.given_names else None


def _drop_middle_names(name: _Name, random: Random) -> str | None:
    return f"{name.given_names[0]} {name.surname}" if len(name.given_names) > 1 else None


def _add_middle_name(name: _Name, random: Random) -> str | None:
    if not name.given_names:
        return None
    return " ".join([*name.given_names, random.choice(_load_vocabulary().middle_names), name.surname])


def _abbreviate_given_names(name: _Name, random: Random) -> str | None:
    if len(name.given_names) < 2:  # one initial and a surname is documented to need other evidence
        return None
    return " ".join([*(f"{given_name[0]}." for given_name in name.given_names), name.surname])


def _add_second_person(name: _Name, random: Random) -> str | None:
    if not name.given_names:
        return None
    return f"{name.given_names[0]} & {random.choice(_load_vocabulary().given_names)} {name.surname}"


def _transliterate_name(name: _Name, random: Random) -> str | None:
    if not name.given_names:
        return None
    text = name.text
    rules = [rule for rule in _load_vocabulary().transliterations.items() if re.search(rule[0], text)]
    for pattern, replacement in random.sample(rules, min(2, len(rules))):
        text = re.sub(pattern, replacement, text)
    return text


def _convert_to_cyrillic(name: _Name, random: Random) -> str | None:
    vocabulary = _load_vocabulary()
    if not any(given_name.endswith(vocabulary.patronymic_suffixes) for given_name in name.given_names):
        return None
    letters = list(vocabulary.cyrillic.values())
    pattern = "|".join(f"({letter_pattern})" for letter_pattern in vocabulary.cyrillic)
    return re.sub(pattern, lambda match: letters[(match.lastindex or 1) - 1], name.text)


def _find_legal_form(name: _Name) -> re.Match[str] | None:
    return _compile_legal_form_pattern().search(name.text) if name.is_organisation else None


def _change_legal_form(name: _Name, random: Random) -> str | None:
    if not (match := _find_legal_form(name)):
        return None
    form = match[1] or match[2]
    group = next(group for group in _load_vocabulary().legal_forms if form in group)
    new_form = random.choice([other_form for other_form in group if other_form != form])
    return f"{new_form} {name.text[match.end() :]}" if match[1] else f"{name.text[: match.start()]} {new_form}"


def _drop_legal_form(name: _Name, random: Random) -> str | None:
    match = _find_legal_form(name)
    return name.text[: match.start()] + name.text[match.end() :] if match else None


def _abbreviate_words(name: _Name, random: Random) -> str | None:
    if not name.is_organisation:
        return None
    abbreviations = _load_vocabulary().abbreviations
    return " ".join(abbreviations.get(word, word) for word in name.text.split())


def _add_place(name: _Name, random: Random) -> str | None:
    return f"{name.text} {random.choice(_load_vocabulary().places)}" if name.is_organisation else None


_MANIPULATIONS: dict[str, _Manipulation] = {
    "unchanged": lambda name, random: name.text,
    "typo": _add_typo,
    "transposition": _transpose_letters,
    "token_order": _reorder_words,
    "title": _add_title,
    "dropped_middle": _drop_middle_names,
    "added_middle": _add_middle_name,
    "initials": _abbreviate_given_names,
    "joined": _join_words,
    "split": _split_word,
    "spaced_letters": _space_letters,
    "line_wrap": _wrap_line,
    "homoglyph": _substitute_look_alikes,
    "digit": _substitute_digits,
    "invisible": _insert_invisible_character,
    "transliteration": _transliterate_name,
    "cyrillic": _convert_to_cyrillic,
    "two_people": _add_second_person,
    "legal_form_changed": _change_legal_form,
    "legal_form_dropped": _drop_legal_form,
    "abbreviation": _abbreviate_words,
    "added_place": _add_place,
    "truncated_35": lambda name, random: name.text[:_SWIFT_LINE_LENGTH],
    "added_words": lambda name, random: random.choice(_load_vocabulary().field_templates).format(name.text),
    "in_text": lambda name, random: random.choice(_load_vocabulary().text_templates).format(name.text),
}
MANIPULATION_KINDS = tuple(_MANIPULATIONS)
