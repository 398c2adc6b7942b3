"""Describes one alignment for the scorer: which words are paired, which are missing, and which are extra."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from wirescreen.matching.candidates.term_hits import TermHit
from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.indexing.entry_reader import ListedName, ListedToken
from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.name_tokenizer import NameWord, NameWords, WordGap
from wirescreen.matching.reference_data import MIN_ATTACHED_LEGAL_FORM_LENGTH, get_reference_data
from wirescreen.matching.scoring.parameters import (
    CONTEXT_WORD_COUNT,
    MAX_STANDALONE_NEIGHBOURS,
    RARE_NAME_BITS,
    compute_information_bits,
    is_rare_name,
    may_be_personal_name,
    may_be_truncated,
)
from wirescreen.matching.word_flags import (
    LEGAL_FORM_WORD,
    ORDINARY_WORD,
    PARTICLE,
    PARTY_SEPARATOR,
    PERSONAL_NAME,
    PLACE_NAME,
    TITLE,
)
from wirescreen.text.tokenizer import TOKEN_WORD

_MAX_ABD_COMPOUND_RARITY = 9
_CARE_OF = ("c/o", "C/O", "C/o")  # whose letters also spell the legal form Co
_LEGAL_FORM_DISTANCE = 1  # words after the span
_MIN_CODE_LENGTH = 4  # of a number that is a reference, and not part of a name
_get_letter_start = attrgetter("letter_start")


class AlignedPair(NamedTuple):
    """Letters of the field, and the listed word that they match."""

    token: ListedToken
    token_index: int
    match_type: int
    folded_text: str
    original_text: str  # of the whole words that contain the letters
    first_word: NameWord
    is_split: bool  # the letters span several words
    is_segment: bool  # the letters are only part of a word
    is_resegmented: bool  # either of these


class ExtraWord(NamedTuple):
    """A word of the field that matches no word of the listed name."""

    folded_text: str
    original_text: str
    flags: int


class NameComparison:
    """A listed name aligned with the span `start:end` of a field.

    Only `is_delimited` depends on the kind of field, so a name field never scores lower than the same string as text.
    """

    def __init__(
        self, name: ListedName, hits: Sequence[TermHit], name_words: NameWords, text: str, *, in_name_field: bool
    ) -> None:
        self.name = name
        self.in_name_field = in_name_field
        self._text = text

        # The context is the span and the words around it. All word indexes in this class refer to it.
        hits = sorted(hits, key=_get_letter_start)
        first_index, last_index = hits[0].first_word_index, hits[-1].last_word_index
        field_index = name_words.rows[first_index]["field_index"]
        field_start, field_end = name_words.field_offsets[field_index : field_index + 2].tolist()
        context_start = max(field_start, first_index - CONTEXT_WORD_COUNT)
        context_end = min(field_end, last_index + 1 + CONTEXT_WORD_COUNT)
        self._words = context = list(map(NameWord._make, name_words.rows[context_start:context_end].tolist()))
        letter_offset = context[0].letter_start
        letters = name_words.letters[letter_offset : context[-1].letter_end].tobytes().decode()
        self._folded_words = [
            letters[word.letter_start - letter_offset : word.letter_end - letter_offset] for word in context
        ]
        self._first_index, self._last_index = first_index - context_start, last_index - context_start
        first_word, last_word = context[self._first_index], context[self._last_index]
        self.start, self.end = first_word.start, last_word.end
        self.ends_field = last_index + 1 == field_end
        self.is_embedded = hits[0].letter_start > first_word.letter_start or hits[-1].letter_end < last_word.letter_end

        self._paired_indexes: set[int] = set()
        self.pairs = [self._pair_words(hit, letters, context_start) for hit in hits]
        span_length = last_word.letter_end - first_word.letter_start
        self.has_unpaired_letters = span_length > sum(len(pair.folded_text) for pair in self.pairs)
        self.significant_pairs = [pair for pair in self.pairs if pair.token.role >= TokenRole.CORE]
        self.changed_pairs = [
            pair for pair in self.significant_pairs if pair.match_type != MatchType.EXACT or pair.is_resegmented
        ]
        self.information_bits = sum(map(_compute_pair_bits, self.significant_pairs))

        self.legal_forms: set[str] = set()  # in or beside the span
        self._legal_form_indexes: set[int] = set()
        self._collect_legal_forms()
        self.attached_letters: list[str] = []  # the unrelated remainders of partly paired words
        if any(pair.is_segment for pair in self.pairs):
            self._collect_attached_letters(hits, letters)

        self.words_inside = [
            self._get_extra_word(i) for i in range(self._first_index, self._last_index) if self._is_extra(i)
        ]
        adjacent_before, ends_before = self._find_adjacent_words(-1)
        adjacent_after, ends_after = self._find_adjacent_words(1)
        # A standalone name is all that its field contains. Elsewhere, nothing marks where the payment's name ends.
        self.is_standalone = (
            context_end - context_start == field_end - field_start
            and self._may_be_part_of_name(range(self._first_index))
            and self._may_be_part_of_name(range(self._last_index + 1, len(context)))
        )
        has_second_person = name.is_person and max(len(adjacent_before), len(adjacent_after)) > 1
        self.has_partner = bool(name.is_person and self.words_inside and self._has_shared_surname())
        if self.has_partner:
            self.words_inside, has_second_person = [], True
        self.is_only_party = in_name_field and ends_before and ends_after and not has_second_person
        self.words_from_other_names: list[ExtraWord] = []  # extra words that another name of the entry contains
        if is_rare_name(len(self.significant_pairs), self.information_bits):
            adjacent_before = self._move_words_of_other_names(adjacent_before)
            self.words_inside = self._move_words_of_other_names(self.words_inside)
            adjacent_after = self._move_words_of_other_names(adjacent_after)
        self.is_delimited = in_name_field and ends_before and ends_after and not (adjacent_before or adjacent_after)
        self.words_before, self.words_after = map(self._select_name_words, (adjacent_before, adjacent_after))
        self.has_extra_words = bool(self.words_before or self.words_inside or self.words_after)

        token_indexes = [pair.token_index for pair in self.pairs]
        self.is_truncated = self._detect_truncation(token_indexes)
        expected_tokens = name.tokens[: len(token_indexes)] if self.is_truncated else name.tokens
        optional_flags = TITLE if name.is_person else 0
        self.missing_tokens = [
            token
            for i, token in enumerate(expected_tokens)
            if token.role >= TokenRole.CORE and i not in token_indexes and not token.flags & optional_flags
        ]

    def is_part_of_company_name(self) -> bool:
        """Return whether other words, but no field word, lie between the span and a legal form."""
        for indexes in (range(self._first_index - 1, -1, -1), range(self._last_index + 1, len(self._words))):
            for index in indexes:
                if index in self._legal_form_indexes and index != indexes[0]:
                    return True
                if index in self._legal_form_indexes or self._is_field_word(index):
                    break
        return False

    def get_preceding_words(self, count: int) -> list[str]:
        """Return up to `count` folded words before the span."""
        return self._folded_words[max(0, self._first_index - count) : self._first_index]

    def get_next_word(self) -> ExtraWord | None:
        """Return the word after the span, regardless of punctuation."""
        return self._get_extra_word(self._last_index + 1) if self._last_index + 1 < len(self._words) else None

    def has_compatible_legal_form(self, canonical_forms: set[str]) -> bool:
        """Return whether a legal form beside the span is in `canonical_forms`, or in the same family as one."""
        get_families = get_reference_data().get_legal_form_families
        return bool(
            self.legal_forms & canonical_forms or get_families(self.legal_forms) & get_families(canonical_forms)
        )

    def is_listed_spelling(self, pair: AlignedPair) -> bool:
        """Return whether any name of the entry spells the word as the payment does."""
        return pair.folded_text in self.name.indexed_entry.folded_words

    def _pair_words(self, hit: TermHit, letters: str, context_start: int) -> AlignedPair:
        """Mark the words of `hit` as paired, and return the pair."""
        first_index, last_index = hit.first_word_index - context_start, hit.last_word_index - context_start
        self._paired_indexes.update(range(first_index, last_index + 1))
        first_word, last_word, letter_offset = (
            self._words[first_index],
            self._words[last_index],
            self._words[0].letter_start,
        )
        folded_text = letters[hit.letter_start - letter_offset : hit.letter_end - letter_offset]
        is_split = last_index > first_index
        is_segment = len(folded_text) < last_word.letter_end - first_word.letter_start
        return AlignedPair(
            self.name.tokens[hit.token_index],
            hit.token_index,
            hit.match_type,
            folded_text,
            self._text[first_word.start : last_word.end],
            first_word,
            is_split,
            is_segment,
            is_split or is_segment,
        )

    def _move_words_of_other_names(self, extra_words: list[ExtraWord]) -> list[ExtraWord]:
        """Add the words that the entry's names contain to `words_from_other_names`, and return the others."""
        self.words_from_other_names += [
            word for word in extra_words if word.folded_text in self.name.indexed_entry.folded_words
        ]
        return [word for word in extra_words if word not in self.words_from_other_names]

    def _has_shared_surname(self) -> bool:
        """Return whether the words inside the span are a partner's given names, as in VIKTOR & POLINA LOBANOV."""
        if self.pairs[0].token.role != TokenRole.GIVEN_NAME or self.pairs[-1].token.role < TokenRole.SURNAME:
            return False
        index = next(i for i in range(self._first_index, self._last_index) if self._is_extra(i))
        punctuation = self._text[self._words[index - 1].end : self._words[index].start].strip()
        conjunctions = get_reference_data().word_sets["conjunctions"]
        return punctuation in ("&", "+") or self._folded_words[index - 1] in conjunctions

    def _detect_truncation(self, token_indexes: list[int]) -> bool:
        fills_line = may_be_truncated(self.name.text_length, self.start, self.end, self.ends_field)
        # A field that merely ends with a long legal form is not a truncated name.
        fills_line &= bool(self.significant_pairs) or self._first_index == 0
        return fills_line and token_indexes == list(range(len(token_indexes)))

    def _collect_legal_forms(self) -> None:
        paired_starts = {pair.first_word.letter_start for pair in self.significant_pairs}
        unpaired_words = [
            " " if word.letter_start in paired_starts or self._text.startswith(_CARE_OF, word.start) else folded_word
            for word, folded_word in zip(self._words, self._folded_words, strict=True)
        ]
        for start_index, end_index, canonical_form in get_reference_data().find_legal_forms(unpaired_words):
            self._legal_form_indexes.update(range(start_index, end_index))
            are_initials = self.name.is_person and end_index - start_index > 1 and len(unpaired_words[start_index]) == 1
            is_near_span = self._first_index <= end_index and start_index <= self._last_index + _LEGAL_FORM_DISTANCE
            if is_near_span and not are_initials:
                self.legal_forms.add(canonical_form)

    def _collect_attached_letters(self, hits: Sequence[TermHit], letters: str) -> None:
        reference_data, letter_offset = get_reference_data(), self._words[0].letter_start
        unpaired_letters = list(letters)
        for hit in hits:
            start, end = hit.letter_start - letter_offset, hit.letter_end - letter_offset
            unpaired_letters[start:end] = " " * (end - start)
        for index in sorted(self._paired_indexes):
            word = self._words[index]
            masked_word = "".join(unpaired_letters[word.letter_start - letter_offset : word.letter_end - letter_offset])
            for remainder in masked_word.split():
                if remainder in reference_data.legal_forms and len(remainder) >= MIN_ATTACHED_LEGAL_FORM_LENGTH:
                    self.legal_forms.add(reference_data.legal_forms[remainder])
                elif not (remainder.isdigit() or remainder in reference_data.attachable_words):
                    self.attached_letters.append(remainder)

    def _is_extra(self, index: int) -> bool:
        if index in self._paired_indexes or index in self._legal_form_indexes:
            return False
        folded_word = self._folded_words[index]
        if len(folded_word) == 1 and not self._may_be_conjunction(index):
            return not self._abbreviates_particle(index)
        is_optional = self._words[index].flags & (PARTICLE | TITLE if self.name.is_person else PARTICLE)
        return not (is_optional and (len(self.significant_pairs) > 1 or folded_word == "the"))

    def _abbreviates_particle(self, index: int) -> bool:
        """Return whether a letter after an initial abbreviates a listed particle: G. A. for Ghusn al-."""
        previous_start = self._words[index - 1].letter_start
        previous_pair = next((pair for pair in self.pairs if pair.first_word.letter_start == previous_start), None)
        if not (index and previous_pair and previous_pair.match_type == MatchType.INITIAL):
            return False
        next_tokens = self.name.tokens[previous_pair.token_index + 1 :][:1]
        return any(
            token.role == TokenRole.FILLER and token.folded_text[0] == self._folded_words[index]
            for token in next_tokens
        )

    def _may_be_conjunction(self, index: int) -> bool:
        """Return whether a single letter may be a conjunction, as in ORTEGA Y GASSET, and not an initial."""
        if not self._first_index < index < self._last_index:
            return False
        letter_start = self._words[index].letter_start
        preceding_roles = [pair.token.role for pair in self.pairs if pair.first_word.letter_start < letter_start]
        return not self.name.is_person or preceding_roles[-1] >= TokenRole.SURNAME

    def _get_extra_word(self, index: int) -> ExtraWord:
        word = self._words[index]
        return ExtraWord(self._folded_words[index], self._text[word.start : word.end], word.flags)

    def _is_field_word(self, index: int) -> bool:
        """Return whether a word is a reference number, a letter of C/O or A/C, or a word such as ACCOUNT."""
        folded_word, words = self._folded_words[index], self._words
        if words[index].kind != TOKEN_WORD:
            return len(folded_word) >= _MIN_CODE_LENGTH
        if len(folded_word) == 1:
            return "/" in self._text[max(0, words[index].start - 1) : words[index].end + 1]
        return folded_word in get_reference_data().word_sets["field words"]

    def _may_be_part_of_name(self, indexes: range) -> bool:
        significant_count = sum(not self._words[i].flags & (LEGAL_FORM_WORD | PARTICLE) for i in indexes)
        return significant_count <= MAX_STANDALONE_NEIGHBOURS and not any(map(self._is_field_word, indexes))

    def _find_adjacent_words(self, step: int) -> tuple[list[ExtraWord], bool]:
        """Return the words that may continue the name in the direction `step`, and whether the name ends after them.

        It ends at the edge of the field or at a field word. After AND, & or a bracket, it may go on.
        """
        extra_words: list[ExtraWord] = []
        index = (self._first_index if step < 0 else self._last_index) + step
        while 0 <= index < len(self._words):
            if index not in self._legal_form_indexes:
                if self._is_field_word(index):
                    break
                is_separator = self._words[index].flags & PARTY_SEPARATOR and len(self._folded_words[index]) > 1
                if is_separator or self._words[index + (step < 0)].gap == WordGap.BOUNDARY:
                    return extra_words, False
                if self._is_extra(index):
                    extra_words.append(self._get_extra_word(index))
            index += step
        return extra_words, True

    def _select_name_words(self, adjacent_words: list[ExtraWord]) -> list[ExtraWord]:
        """Return the `adjacent_words` that belong to the payment's name. In other text, only a personal name does."""
        if self.is_standalone:
            return [word for word in adjacent_words if not self.name.is_person or may_be_personal_name(word.flags)]
        excluded_flags = ORDINARY_WORD | PLACE_NAME if self.information_bits >= RARE_NAME_BITS else ORDINARY_WORD
        nearest_words = adjacent_words[: self.name.is_person]
        return [word for word in nearest_words if word.flags & (PERSONAL_NAME | excluded_flags) == PERSONAL_NAME]


def _compute_pair_bits(pair: AlignedPair) -> int:
    rarity = pair.token.rarity
    # Few ABD compounds exist. Only a particular spelling is rare, so its rarity does not apply to another spelling.
    if MatchType.EQUIVALENT <= pair.match_type < MatchType.PREFIX and pair.token.folded_text.startswith("abd"):
        rarity = min(rarity, _MAX_ABD_COMPOUND_RARITY)
    return compute_information_bits(pair.match_type, rarity, 0 if pair.is_resegmented else pair.first_word.flags)
