"""The penalties for a person's name that need its letters: order, generation, patronymic, gender and syllables."""

import re
from collections.abc import Iterator

from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.scoring.name_comparison import AlignedPair, NameComparison
from wirescreen.matching.scoring.parameters import compute_weakness
from wirescreen.matching.scoring.penalty_table import Penalty, PenaltyId, create_penalty
from wirescreen.matching.scoring.structure_penalties import compute_commonness
from wirescreen.matching.scoring.token_penalties import is_respelled_known_word, join_original_text
from wirescreen.matching.word_flags import (
    ARABIC_NAME_MARKER,
    COMPOUND_PREFIX,
    GENERATION_SUFFIX,
    ORDINARY_WORD,
    PERSONAL_NAME,
)

# Daniel and Danielle, Jean and Jeanne.
_MASCULINE_ENDINGS, _FEMININE_SUFFIXES = ("el", "an", "in", "is", "en"), ("e", "le", "ne", "ah")
_GENDER_ENDING_PAIRS = ({"ian", "ine"}, {"ian", "ina"})
_SLAVIC_SURNAME_ENDINGS = ("ov", "ev", "iy")
_PATRONYMIC_PATTERN = re.compile(r"[a-z]{3,}[eo][vw](?:[iy]t?ch|na)")
_PATRONYMIC_STEM_LENGTH = 3
_SYLLABLE_PATTERN = re.compile("(?:[^aeiou]|ch|sh|zh|hs|ts)?[wy]?[aeiou]{1,3}(?:ng|[nmlkphr])?")


def find_person_penalties(comparison: NameComparison) -> Iterator[Penalty]:
    """Yield a penalty for each indication that the field names a different person."""
    name, missing_tokens = comparison.name, comparison.missing_tokens
    weakness = compute_weakness(comparison.information_bits)
    extra_words = (*comparison.words_before, *comparison.words_inside, *comparison.words_after)
    if is_reordered := _is_reordered(comparison):
        yield create_penalty(PenaltyId.REORDERED_NAMES, weakness)
        if missing_tokens or extra_words:
            yield create_penalty(PenaltyId.REORDERED_PARTIAL_NAMES, weakness)
    commonness = compute_commonness(comparison.information_bits, name.in_small_list)
    respelled_count = sum(is_respelled_known_word(comparison, pair) for pair in comparison.changed_pairs)
    adjacent_words = (*comparison.words_before, *comparison.words_after)
    if extra_names := [
        word for word in adjacent_words if word.flags & (PERSONAL_NAME | ORDINARY_WORD) == PERSONAL_NAME
    ]:
        yield create_penalty(PenaltyId.EXTRA_PERSONAL_NAME, commonness, text=join_original_text(extra_names))
    if any(token.flags & ARABIC_NAME_MARKER for token in name.tokens):
        difference_count = is_reordered + bool(missing_tokens) + bool(extra_names) + bool(respelled_count)
        yield create_penalty(PenaltyId.PARTIAL_ARABIC_NAME, commonness * difference_count)
    elif all(_SYLLABLE_PATTERN.fullmatch(token.folded_text) for token in name.tokens):
        has_extra_syllable = comparison.has_unpaired_letters and not comparison.has_partner
        has_extra_syllable |= any(_SYLLABLE_PATTERN.fullmatch(word.folded_text) for word in adjacent_words)
        yield create_penalty(PenaltyId.DIFFERENT_SYLLABLES, is_reordered + len(missing_tokens) + has_extra_syllable)
        changed_count = sum(
            MatchType.DISGUISED < pair.match_type < MatchType.INITIAL for pair in comparison.changed_pairs
        )
        yield create_penalty(PenaltyId.RESPELLED_SYLLABLE, commonness * changed_count)
    if any(token.flags & COMPOUND_PREFIX for token in missing_tokens):
        yield create_penalty(PenaltyId.PARTIAL_COMPOUND_NAME, weakness)
    if comparison.legal_forms:
        yield create_penalty(PenaltyId.LEGAL_FORM_ON_PERSON, weakness)
    for word in extra_words:
        if _contradicts_patronymic(word.folded_text, name.indexed_entry.folded_words):
            yield create_penalty(PenaltyId.CONFLICTING_PATRONYMIC, text=word.original_text)
    for pair in comparison.changed_pairs:
        if _has_different_gender(pair) and not comparison.is_listed_spelling(pair):
            amount = weakness * (1 + (pair.token.role == TokenRole.GIVEN_NAME))
            yield create_penalty(
                PenaltyId.DIFFERENT_GENDER, amount, text=pair.original_text, listed=pair.token.original_text
            )
    yield from _find_generation_penalty(comparison)


def _is_reordered(comparison: NameComparison) -> bool:
    """Return whether the words are in another order than surname first or surname last."""
    indexes = [pair.token_index for pair in comparison.significant_pairs if pair.match_type != MatchType.INITIAL]
    descent_count = sum(indexes[i] < indexes[i - 1] for i in range(1, len(indexes)))
    if descent_count != 1:
        return descent_count > 0
    return not (comparison.name.tokens[indexes[0]].role >= TokenRole.SURNAME and indexes[-1] < indexes[0])


def _contradicts_patronymic(folded_word: str, listed_words: set[str]) -> bool:
    """Return whether `folded_word` is a patronymic, and the entry has only patronymics of other fathers."""
    if not _PATRONYMIC_PATTERN.fullmatch(folded_word):
        return False
    listed_stems = {word[:_PATRONYMIC_STEM_LENGTH] for word in listed_words if _PATRONYMIC_PATTERN.fullmatch(word)}
    return bool(listed_stems) and folded_word[:_PATRONYMIC_STEM_LENGTH] not in listed_stems


def _find_generation_penalty(comparison: NameComparison) -> Iterator[Penalty]:
    unpaired_words = (comparison.get_next_word(), *comparison.words_inside)
    suffix = next((word for word in unpaired_words if word and word.flags & GENERATION_SUFFIX), None)
    if suffix is None:
        return
    paired_indexes = {pair.token_index for pair in comparison.pairs}
    listed_suffixes = [
        token
        for i, token in enumerate(comparison.name.tokens)
        if token.flags & GENERATION_SUFFIX and i not in paired_indexes
    ]
    if listed_suffixes:
        yield create_penalty(PenaltyId.DIFFERENT_GENERATION, listed=join_original_text(listed_suffixes))
    else:
        yield create_penalty(PenaltyId.EXTRA_GENERATION_SUFFIX, text=suffix.folded_text.upper())


def _has_different_gender(pair: AlignedPair) -> bool:
    if pair.match_type <= MatchType.EQUIVALENT or pair.match_type in (MatchType.INITIAL, MatchType.UNVOWELLED):
        return False
    shorter, longer = sorted((pair.folded_text, pair.token.folded_text), key=len)
    are_known_names = pair.first_word.flags & pair.token.flags & PERSONAL_NAME and not pair.is_resegmented
    is_slavic_surname = shorter.endswith(_SLAVIC_SURNAME_ENDINGS) and longer.endswith("a")
    return bool(are_known_names or is_slavic_surname) and _differ_by_gender_ending(shorter, longer)


def _differ_by_gender_ending(shorter: str, longer: str) -> bool:
    if longer == shorter + "a" or (shorter[:-1] == longer[:-1] and {shorter[-1], longer[-1]} == {"a", "o"}):
        return True
    if shorter[:-3] == longer[:-3] and {shorter[-3:], longer[-3:]} in _GENDER_ENDING_PAIRS:
        return True
    return (
        longer.startswith(shorter)
        and longer[len(shorter) :] in _FEMININE_SUFFIXES
        and shorter.endswith(_MASCULINE_ENDINGS)
    )
