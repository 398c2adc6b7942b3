"""Summarises the unpaired words in and around an alignment, for the score bound.

These functions lack the text and the entry's other names, which `NameComparison` has. So they count a word as extra
only if `NameComparison` must, and they report every cue that it might find.
"""

from typing import NamedTuple

from wirescreen.kernels.hash_table import HashTable
from wirescreen.kernels.jit import jitable
from wirescreen.matching.candidates.term_hits import TermHitArray
from wirescreen.matching.candidates.word_similarity import AsciiArray
from wirescreen.matching.name_tokenizer import WordArray, WordGap, WordRecord, get_letter_count
from wirescreen.matching.scoring.parameters import (
    CONTEXT_WORD_COUNT,
    MAX_STANDALONE_NEIGHBOURS,
    compute_unpaired_bits,
    may_be_personal_name,
)
from wirescreen.matching.word_flags import (
    ATTACHABLE_WORD,
    GENERATION_SUFFIX,
    LEGAL_FORM_WORD,
    PARTICLE,
    PARTY_SEPARATOR,
    TITLE,
    VESSEL_CUE,
    get_rarity,
    get_word_flags,
)
from wirescreen.text.tokenizer import TOKEN_WORD, compute_key

_LETTER_A = ord("a")


class ExtraWordSummary(NamedTuple):
    """The unpaired words inside a span, or on one side of it."""

    certain_count: int  # words that the scorer counts as extra, unless another name of the entry contains them
    information_bits: int  # of those words, except generic ones
    has_uncertain: bool  # the scorer may count further words


@jitable
def _may_be_legal_form(word: WordRecord) -> bool:
    return bool(word["flags"] & LEGAL_FORM_WORD or word["in_split_legal_form"])


@jitable
def _is_certainly_extra(word: WordRecord, is_person: bool) -> bool:
    exempt_flags = PARTICLE | TITLE | GENERATION_SUFFIX if is_person else PARTICLE
    return get_letter_count(word) > 1 and not (word["flags"] & exempt_flags or _may_be_legal_form(word))


@jitable
def _get_extra_bits(word: WordRecord) -> int:
    return compute_unpaired_bits(get_rarity(word["flags"]), word["flags"], get_letter_count(word))


@jitable
def _is_in_same_field(words: WordArray, index: int, other_index: int) -> bool:
    return bool(0 <= index < len(words) and words[index]["field_index"] == words[other_index]["field_index"])


@jitable
def summarise_words_inside(
    words: WordArray, pairs: TermHitArray, first_index: int, last_index: int, is_person: bool
) -> ExtraWordSummary:
    """Summarise the unpaired words between `first_index` and `last_index`."""
    certain_count = information_bits = 0
    has_uncertain = False
    for index in range(first_index + 1, last_index):
        is_paired = False
        for pair in pairs:
            is_paired = is_paired or pair["first_word_index"] <= index <= pair["last_word_index"]
        if is_paired:
            continue
        if _is_certainly_extra(words[index], is_person):
            certain_count += 1
            information_bits += _get_extra_bits(words[index])
        else:
            has_uncertain = True
    return ExtraWordSummary(certain_count, information_bits, has_uncertain)


@jitable
def summarise_adjacent_words(words: WordArray, edge_index: int, step: int, is_person: bool) -> ExtraWordSummary:
    """Summarise the words that may continue the name from `edge_index` in the direction `step`."""
    certain_count = information_bits = 0
    has_uncertain = False
    for distance in range(1, CONTEXT_WORD_COUNT + 1):
        index = edge_index + step * distance
        if not _is_in_same_field(words, index, edge_index):
            break
        word = words[index]
        if _may_end_name(word) or words[index + (step < 0)]["gap"] == WordGap.BOUNDARY:
            has_uncertain = True
            break
        if _is_certainly_extra(word, is_person) and (not is_person or may_be_personal_name(word["flags"])):
            certain_count += 1
            information_bits += _get_extra_bits(word)
        else:
            has_uncertain = True
    return ExtraWordSummary(certain_count, information_bits, has_uncertain)


@jitable
def _may_end_name(word: WordRecord) -> bool:
    """Return whether `word` is a separator, or may be a field word such as a reference number or a letter of C/O."""
    return bool(word["flags"] & PARTY_SEPARATOR or word["kind"] != TOKEN_WORD or get_letter_count(word) == 1)


@jitable
def is_certainly_standalone(words: WordArray, first_index: int, last_index: int) -> bool:
    """Return whether the field certainly contains only one name, which includes the span."""
    for edge_index, step in ((first_index, -1), (last_index, 1)):
        significant_count = 0
        for distance in range(1, CONTEXT_WORD_COUNT + 2):
            index = edge_index + step * distance
            if not _is_in_same_field(words, index, edge_index):
                break
            significant_count += not words[index]["flags"] & (LEGAL_FORM_WORD | PARTICLE)
            if (
                distance > CONTEXT_WORD_COUNT
                or significant_count > MAX_STANDALONE_NEIGHBOURS
                or _may_end_name(words[index])
            ):
                return False
    return True


@jitable
def may_contain_conjunction(words: WordArray, first_index: int, last_index: int) -> bool:
    """Return whether the span may contain AND, & or the like, as in VIKTOR & POLINA LOBANOV."""
    for index in range(first_index + 1, last_index):
        if words[index]["gap"] == WordGap.BOUNDARY or words[index - 1]["flags"] & PARTY_SEPARATOR:
            return True
    return False


@jitable
def may_touch_legal_form(words: WordArray, first_index: int, last_index: int) -> bool:
    """Return whether a word in the span or next to it may belong to a legal form."""
    for index in range(first_index - 1, last_index + 2):
        if _is_in_same_field(words, index, first_index) and _may_be_legal_form(words[index]):
            return True
    return False


@jitable
def has_vessel_cue(
    words: WordArray, letters: AsciiArray, first_index: int, last_index: int, flag_table: HashTable
) -> bool:
    """Return whether a vessel cue is next to the span. A preceding one may be two words, as M/V is."""
    flags = 0
    for index in (first_index - 1, last_index + 1):
        if _is_in_same_field(words, index, first_index):
            flags |= words[index]["flags"]
    if _is_in_same_field(words, first_index - 2, first_index):
        key = compute_key(letters, words[first_index - 2]["letter_start"], words[first_index - 1]["letter_end"])
        flags |= get_word_flags(flag_table, key)
    return flags & VESSEL_CUE != 0


@jitable
def _is_unrelated_run(letters: AsciiArray, start: int, end: int, flag_table: HashTable) -> bool:
    if start >= end or letters[start] < _LETTER_A:
        return False
    return not get_word_flags(flag_table, compute_key(letters, start, end)) & ATTACHABLE_WORD


@jitable
def count_attached_runs(words: WordArray, letters: AsciiArray, pairs: TermHitArray, flag_table: HashTable) -> int:
    """Count the runs of letters that remain of partly paired words, except numbers and attachable words."""
    run_count = 0
    for pair in pairs:
        word_start = words[pair["first_word_index"]]["letter_start"]
        trailing_end = words[pair["last_word_index"]]["letter_end"]
        is_first_in_word = True
        for other_pair in pairs:
            if word_start <= other_pair["letter_start"] < pair["letter_start"]:
                is_first_in_word = False
            if other_pair["letter_start"] >= pair["letter_end"]:
                trailing_end = min(trailing_end, other_pair["letter_start"])
        run_count += is_first_in_word and _is_unrelated_run(letters, word_start, pair["letter_start"], flag_table)
        run_count += _is_unrelated_run(letters, pair["letter_end"], trailing_end, flag_table)
    return run_count
