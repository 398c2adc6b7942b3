"""Compiles the token patterns and word lists of `gazetteers/identifiers/` into the arrays for `pattern_matcher`.

The pattern notation is described at the top of `patterns.toml`.
"""

import re
from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wirescreen.extract.identifiers.reference_files import load_identifier_data
from wirescreen.kernels.hash_table import HashTable, build_table
from wirescreen.text.date_parsing import list_free_text_month_names
from wirescreen.text.phrase_matcher import build_phrase_table
from wirescreen.text.tokenizer import (
    GAP_MULTIPLE_SPACES,
    GAP_NEWLINE,
    GAP_NONE,
    GAP_SPACE,
    TOKEN_PUNCTUATION,
    compute_key,
    tokenize,
)

# A token's classes are a bit mask. These take the lowest bits: the token kinds in order, then the classes that
# `pattern_matcher` refers to.
BUILT_IN_CLASSES = (
    "word", "number", "mixed", "sign", "in_text", "in_address", "in_bic", "line_start", "line_end", "cue_start",
    "filler", "point",
)  # fmt: skip
MASK_BIT_COUNT = 64
MAX_TOKEN_LENGTH = MASK_BIT_COUNT - 1  # longer tokens are treated as having this length

_ALL_BITS = (1 << MASK_BIT_COUNT) - 1
_STEP_PATTERN = re.compile(
    r"(?P<gap>[~_^\\]?)(?P<classes>.+?)(?:!(?P<excluded>\w+))?(?::(?P<lengths>[\d,-]+))?(?P<optional>\??)"
)
_GAP_KINDS_BY_PREFIX = {
    "": (GAP_NONE, GAP_SPACE, GAP_MULTIPLE_SPACES),
    "~": (GAP_NONE,),
    "_": (GAP_SPACE, GAP_MULTIPLE_SPACES),
    "\\": (GAP_NEWLINE,),
    "^": (GAP_NONE, GAP_SPACE, GAP_MULTIPLE_SPACES, GAP_NEWLINE),
}


class StartCondition(IntEnum):
    """A precondition on the token where a pattern starts: the pattern's mask must share a bit with the token's."""

    FIRST_CLASSES = 0
    CONTEXT_CLASSES = 1
    FIRST_LENGTH = 2
    PREVIOUS_CLASSES = 3
    SECOND_CLASSES = 4


class _PatternStep(NamedTuple):
    """The conditions on one token. Every field is a bit mask."""

    classes: int
    excluded_classes: int
    lengths: int
    gaps: int
    next_steps: int  # the bit after the pattern's last step means that the pattern may end


class _TokenPattern(NamedTuple):
    required_next_classes: int  # the token after a match must have one of these, unless the mask is 0
    excluded_next_classes: int
    cue_classes: int  # added to the tokens after a match
    first_step_index: int
    step_count: int
    rule_index: int
    is_complete_span: bool  # false if the match is only a starting point, which the parser widens


_STEP_DTYPE = np.dtype([(name, "u8") for name in _PatternStep._fields])
_PATTERN_DTYPE = np.dtype([(name, "u8" if name.endswith("_classes") else "i4") for name in _TokenPattern._fields])

type PatternStepArray = NDArray[np.void]  # _STEP_DTYPE records
type TokenPatternArray = NDArray[np.void]  # _PATTERN_DTYPE records
type ClassMaskArray = NDArray[np.uint64]
# Indexed by [block of 64 patterns, StartCondition, bit]: the mask of the block's patterns whose condition has that bit.
type PatternPrefilter = NDArray[np.uint64]


class PatternRule(NamedTuple):
    """The settings shared by a group of patterns."""

    entity_type: str
    parser_name: str | None
    confidence: float


class IdentifierGrammar(NamedTuple):
    """The compiled word lists and patterns."""

    word_table: HashTable  # word or symbol -> class mask
    suffix_table: HashTable  # suffix of a word that precedes a number -> class mask
    bic_location_table: HashTable  # fifth to eighth characters of a code -> class mask
    cue_table: HashTable  # cue phrase -> index in `cue_classes`
    cue_classes: ClassMaskArray  # the classes that each cue adds to the token after it
    prefilter: PatternPrefilter
    patterns: TokenPatternArray
    steps: PatternStepArray


def compile_grammar() -> tuple[IdentifierGrammar, list[PatternRule]]:
    """Return the grammar, and the rules that its patterns refer to by index."""
    vocabulary = load_identifier_data("words")
    cues = {name: [cue.strip() for cue in phrases.split(",")] for name, phrases in vocabulary["cues"].items()}
    suffixes, bic_locations = _split_word_lists(vocabulary["endings"]), _split_word_lists(vocabulary["centres"])
    words = _split_word_lists(vocabulary["words"])
    words["month"] = list_free_text_month_names()
    words["currency"] = [name for code, names in vocabulary["currencies"].items() for name in (code, *names.split())]
    words["currency"] += vocabulary["currency_codes"].split()
    words["cue_start"] = [cue.split()[0] for phrases in cues.values() for cue in phrases]

    compiler = _TokenPatternCompiler([*BUILT_IN_CLASSES, *words, *cues, *suffixes, *bic_locations])
    rules = []
    for rule_index, rule in enumerate(load_identifier_data("patterns")["rule"]):
        rules.append(PatternRule(rule["kind"], rule.get("reader"), rule["confidence"]))
        for pattern in rule["patterns"]:
            compiler.add_pattern(pattern, rule_index, rule.get("leaves"), is_complete_span=not rule.get("opening"))

    symbols = {name: [name] for name in compiler.class_bits if len(name) == 1}
    masks_by_cue = compiler.compute_entry_masks(cues)
    grammar = IdentifierGrammar(
        word_table=compiler.build_class_table(words | symbols),
        suffix_table=compiler.build_class_table(suffixes),
        bic_location_table=compiler.build_class_table(bic_locations),
        cue_table=build_phrase_table(list(masks_by_cue)),
        cue_classes=np.array(list(masks_by_cue.values()), np.uint64),
        prefilter=compiler.build_prefilter(),
        patterns=np.array(compiler.patterns, _PATTERN_DTYPE),
        steps=np.array(compiler.steps, _STEP_DTYPE),
    )
    return grammar, rules


def _split_word_lists(word_lists: dict[str, str]) -> dict[str, list[str]]:
    return {class_name: text.split() for class_name, text in word_lists.items()}


class _TokenPatternCompiler:
    def __init__(self, class_names: list[str]) -> None:
        self.class_bits = {name: 1 << index for index, name in enumerate(dict.fromkeys(class_names))}
        self.patterns: list[_TokenPattern] = []
        self.steps: list[_PatternStep] = []
        self._start_conditions: list[list[int]] = []  # per pattern, a mask for each StartCondition

    def add_pattern(
        self, pattern: str, rule_index: int, cue_class_names: str | None, *, is_complete_span: bool
    ) -> None:
        context_class_names, _, body = pattern.rpartition(" => ")
        lookaround_masks = {"<": 0, ">": 0, "!": 0}
        step_matches = []
        for element in body.split():
            if element[0] in lookaround_masks:
                lookaround_masks[element[0]] = self._parse_class_mask(element[1:])
            elif step_match := _STEP_PATTERN.fullmatch(element):
                step_matches.append(step_match)
            else:
                raise ValueError(f"invalid step {element!r} in pattern {pattern!r}")
        self.patterns.append(
            _TokenPattern(
                required_next_classes=lookaround_masks[">"],
                excluded_next_classes=lookaround_masks["!"],
                cue_classes=self._parse_class_mask(cue_class_names),
                first_step_index=len(self.steps),
                step_count=len(step_matches),
                rule_index=rule_index,
                is_complete_span=is_complete_span,
            )
        )
        steps = self._compile_steps(step_matches)
        self.steps += steps
        condition_masks = {
            StartCondition.FIRST_CLASSES: steps[0].classes,
            StartCondition.CONTEXT_CLASSES: self._parse_class_mask(context_class_names) or _ALL_BITS,
            StartCondition.FIRST_LENGTH: steps[0].lengths,
            StartCondition.PREVIOUS_CLASSES: lookaround_masks["<"] or _ALL_BITS,
            StartCondition.SECOND_CLASSES: _compute_second_token_classes(steps),
        }
        self._start_conditions.append([condition_masks[condition] for condition in StartCondition])

    def build_prefilter(self) -> PatternPrefilter:
        bit_indexes = np.arange(MASK_BIT_COUNT, dtype=np.uint64)
        has_bit = np.array(self._start_conditions, np.uint64)[:, :, None] >> bit_indexes & np.uint64(1)
        blocks = np.split(has_bit, range(MASK_BIT_COUNT, len(has_bit), MASK_BIT_COUNT))
        return np.array([(block << bit_indexes[: len(block), None, None]).sum(0) for block in blocks])

    def compute_entry_masks(self, entries_by_class: dict[str, list[str]]) -> dict[str, int]:
        masks_by_entry: dict[str, int] = defaultdict(int)
        for class_name, entries in entries_by_class.items():
            for entry in entries:
                masks_by_entry[entry] |= self.class_bits[class_name]
        return masks_by_entry

    def build_class_table(self, entries_by_class: dict[str, list[str]]) -> HashTable:
        """Symbols are keyed by their original form, since most currency symbols have the same folded form."""
        masks_by_entry = self.compute_entry_masks(entries_by_class)
        tokens = tokenize(list(masks_by_entry))
        first_tokens, last_tokens = tokens.rows[tokens.token_offsets[:-1]], tokens.rows[tokens.token_offsets[1:] - 1]
        masks_by_key: dict[int, int] = defaultdict(int)
        for kind, original_hash, folded_start, folded_end, mask in zip(
            first_tokens["kind"].tolist(),
            first_tokens["original_hash"].tolist(),
            first_tokens["folded_start"].tolist(),
            last_tokens["folded_end"].tolist(),
            masks_by_entry.values(),
            strict=True,
        ):
            key = (
                original_hash
                if kind == TOKEN_PUNCTUATION
                else int(compute_key(tokens.folded, folded_start, folded_end))
            )
            masks_by_key[key] |= mask
        return build_table(np.array(list(masks_by_key), np.uint64), np.array(list(masks_by_key.values()), np.int64))

    def _compile_steps(self, step_matches: list[re.Match[str]]) -> list[_PatternStep]:
        is_optional = [bool(step_match["optional"]) for step_match in step_matches]
        steps = []
        for step_index, step_match in enumerate(step_matches):
            gaps = sum(1 << gap_kind for gap_kind in _GAP_KINDS_BY_PREFIX[step_match["gap"]])
            if step_index == 0 and step_match["gap"] != "~":
                gaps |= 1 << GAP_NEWLINE
            steps.append(
                _PatternStep(
                    classes=self._parse_class_mask(step_match["classes"]),
                    excluded_classes=self._parse_class_mask(step_match["excluded"]),
                    lengths=_parse_length_mask(step_match["lengths"]),
                    gaps=gaps,
                    next_steps=_compute_next_steps(is_optional, step_index),
                )
            )
        return steps

    def _parse_class_mask(self, class_names: str | None) -> int:
        """Parse `a|b|c`. A single-character name is a symbol, which is assigned a class bit on first use."""
        mask = 0
        for name in class_names.split("|") if class_names else ():
            if len(name) == 1:
                self.class_bits.setdefault(name, 1 << len(self.class_bits))
            mask |= self.class_bits[name]
        return mask


def _compute_next_steps(is_optional: list[bool], step_index: int) -> int:
    """Return the mask of the steps that may follow `step_index`: all up to and including the next required one."""
    next_required_index = step_index + 1
    while next_required_index < len(is_optional) and is_optional[next_required_index]:
        next_required_index += 1
    return sum(1 << index for index in range(step_index + 1, next_required_index + 1))


def _compute_second_token_classes(steps: list[_PatternStep]) -> int:
    """Return the classes that a match's second token may have: any class if the pattern may end after one token."""
    second_steps = steps[0].next_steps
    if second_steps >> len(steps):
        return _ALL_BITS
    classes = 0
    for step_index, step in enumerate(steps):
        if second_steps >> step_index & 1:
            classes |= step.classes
    return classes


def _parse_length_mask(length_ranges: str | None) -> int:
    """Parse `4`, `2-5`, `2,4` or `15-` into a mask with one bit per allowed length."""
    if not length_ranges:
        return _ALL_BITS
    mask = 0
    for length_range in length_ranges.split(","):
        bounds = length_range.split("-")
        for length in range(int(bounds[0]), int(bounds[-1] or MAX_TOKEN_LENGTH) + 1):
            mask |= 1 << length
    return mask
