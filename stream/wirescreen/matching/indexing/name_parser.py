"""Assigns a `TokenRole` to each word of a listed name. `flags[i]` holds the packed flags of `folded_words[i]`."""

from collections.abc import Sequence

from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.word_flags import (
    GENERATION_SUFFIX,
    IBERIAN_SURNAME,
    KNOWN_WORD_MASK,
    LEGAL_FORM_WORD,
    ORDINARY_WORD,
    PARTICLE,
    PERSONAL_NAME,
    TITLE,
)

_MAX_PERSONAL_NAME_WORDS = 6
_MIN_LETTERS_BESIDE_ACRONYM = 3


def is_personal_name(folded_words: Sequence[str], flags: Sequence[int]) -> bool:
    """Infer whether a name is a person's, for an entry of unknown type."""
    if len(folded_words) > 2 and flags[-1] & GENERATION_SUFFIX:
        folded_words, flags = folded_words[:-1], flags[:-1]
    for span in get_reference_data().find_legal_forms(folded_words):
        if len(folded_words[span.start_index]) > 1:
            return False
        # A trailing S.A. is a legal form, unless the preceding word is known only as a personal name.
        is_trailing = span.start_index > 0 and span.end_index == len(folded_words)
        if is_trailing and flags[span.start_index - 1] & KNOWN_WORD_MASK != PERSONAL_NAME:
            return False
    significant_flags = [word_flags for word_flags in flags if not word_flags & (PARTICLE | TITLE)]
    return (
        1 < len(significant_flags) <= _MAX_PERSONAL_NAME_WORDS
        and _contains_personal_name(significant_flags)
        and not any(map(_is_non_personal_word, folded_words, flags, strict=True))
    )


def assign_person_roles(folded_words: Sequence[str], flags: Sequence[int], surname_count: int) -> list[TokenRole]:
    """Return the roles in a person's name, given names first. The last `surname_count` words preceded a comma."""
    word_count = len(folded_words)
    # A word that ends the given names or the surnames is a name even if it is also a particle, like the Korean Do.
    final_indexes = (word_count - 1, word_count - 1 - surname_count)
    significant_indexes = [
        i
        for i in range(word_count)
        if (not flags[i] & PARTICLE or i in final_indexes) and (i == 0 or not flags[i] & GENERATION_SUFFIX)
    ]
    if len(significant_indexes) < 2:
        significant_indexes = list(range(word_count))
    if surname_count:
        surname_start = word_count - surname_count
    else:
        has_two_surnames = len(significant_indexes) > 2 and flags[significant_indexes[-2]] & IBERIAN_SURNAME
        surname_start = significant_indexes[-2 if has_two_surnames else -1]

    roles = [TokenRole.FILLER] * word_count
    next_forename_role, next_surname_role = TokenRole.GIVEN_NAME, TokenRole.SURNAME
    for i in significant_indexes:
        if i >= surname_start:
            roles[i], next_surname_role = next_surname_role, TokenRole.SECOND_SURNAME
        else:
            roles[i] = next_forename_role
            if not flags[i] & TITLE:  # Sayyid and Haji may be a title or the given name
                next_forename_role = TokenRole.MIDDLE_NAME
    return roles


def assign_organisation_roles(folded_words: Sequence[str], flags: Sequence[int]) -> list[TokenRole]:
    """Return the roles in the name of a company, a vessel or any other non-person."""
    roles = [TokenRole.CORE] * len(folded_words)
    if any(word_flags & LEGAL_FORM_WORD for word_flags in flags):
        _mark_legal_forms(folded_words, roles)
    filler_indexes = [
        i
        for i, word in enumerate(folded_words)
        if roles[i] == TokenRole.CORE and flags[i] & PARTICLE and (len(word) > 1 or _is_conjunction(folded_words, i))
    ]
    core_count = roles.count(TokenRole.CORE)
    if core_count - len(filler_indexes) < 2:  # the particle of a name such as AL MANAR is significant
        filler_indexes = [0] if folded_words[0] == "the" and core_count > 1 else []
    for i in filler_indexes:
        roles[i] = TokenRole.FILLER
    return roles


def _mark_legal_forms(folded_words: Sequence[str], roles: list[TokenRole]) -> None:
    """Mark each legal form in `roles`, unless it is the whole name or part of an acronym."""
    for start, end, _ in reversed(list(get_reference_data().find_legal_forms(folded_words))):
        other_letters = "".join(
            word for i, word in enumerate(folded_words) if roles[i] == TokenRole.CORE and not start <= i < end
        )
        is_in_acronym = (
            len(folded_words[start]) == 1
            and (_is_single_letter(folded_words, end) or _is_single_letter(folded_words, start - 1))
            and (len(other_letters) < _MIN_LETTERS_BESIDE_ACRONYM or roles[end : end + 1] == [TokenRole.CORE])
        )
        if other_letters and not is_in_acronym:
            roles[start:end] = [TokenRole.LEGAL_FORM] * (end - start)


def _contains_personal_name(flags: Sequence[int]) -> bool:
    """A name that is also an ordinary word, like Mark, needs a second name or only unknown words after it."""
    name_flags = [word_flags for word_flags in flags if word_flags & PERSONAL_NAME]
    if len(name_flags) != 1:
        return bool(name_flags)
    return not name_flags[0] & ORDINARY_WORD or not any(word_flags & KNOWN_WORD_MASK for word_flags in flags[1:])


def _is_non_personal_word(folded_word: str, flags: int) -> bool:
    is_only_ordinary = flags & (ORDINARY_WORD | PERSONAL_NAME | PARTICLE | TITLE) == ORDINARY_WORD
    return len(folded_word) > 2 and (folded_word[0].isdigit() or is_only_ordinary)


def _is_single_letter(folded_words: Sequence[str], index: int) -> bool:
    return 0 <= index < len(folded_words) and len(folded_words[index]) == 1


def _is_conjunction(folded_words: Sequence[str], index: int) -> bool:
    """Return whether the single letter at `index` is between two longer words."""
    return 0 < index < len(folded_words) - 1 and not (
        _is_single_letter(folded_words, index - 1) or _is_single_letter(folded_words, index + 1)
    )
