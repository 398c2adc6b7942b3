"""The features of one word or phrase during a lexicon build, and the rules that derive its word class."""

from enum import IntFlag

from msgspec import Struct

from wirescreen.extract.tagger.word_classes import WordClass
from wirescreen.text.truecasing import choose_case
from wirescreen.training.tables.table_io import (
    COMMON_RANK,
    MEDIUM_RANK,
    RARE_RANK,
    RARELY_CAPITALISED,
    SOMETIMES_CAPITALISED,
    USUALLY_CAPITALISED,
)


class PlaceRank:
    """The values of `LexiconEntry.place_rank`, in ascending precedence. Models store them."""

    VILLAGE = 1
    TOWN = 2
    REGION = 3
    CITY = 4
    METROPOLIS = 5
    CODE = 6
    COUNTRY = 7


class OrganisationRank:
    """The values of `LexiconEntry.organisation_rank`, in ascending precedence. Models store them."""

    OPERATOR = 1
    CHAIN = 2
    WELL_KNOWN = 3


class VocabularyRole(IntFlag):
    """The vocabulary lists that contain a word."""

    IGNORED = 1
    LEGAL_FORM = 2
    TRADE = 4
    JARGON = 8
    STREET = 16
    TITLE = 32
    PARTY_CUE = 64
    LINK_CUE = 128
    REFERENCE_CUE = 256
    PURPOSE_CUE = 512
    PLACE_CUE = 1024
    PARTICLE = 2048


# In descending precedence.
_WORD_CLASS_BY_CUE_ROLE = {
    VocabularyRole.LINK_CUE: WordClass.LINK_CUE,
    VocabularyRole.PARTY_CUE: WordClass.PARTY_CUE,
    VocabularyRole.REFERENCE_CUE: WordClass.REFERENCE_CUE,
    VocabularyRole.PURPOSE_CUE: WordClass.PURPOSE_CUE,
    VocabularyRole.PLACE_CUE: WordClass.PLACE_CUE,
}
# Each sense has two consecutive ids, starting at 1: one for low confidence and one for high.
_WORD_CLASS_BY_SENSE = (
    WordClass.USED_AS_PERSON,
    WordClass.USED_AS_LOCATION,
    WordClass.USED_AS_BRAND,
    WordClass.ENGLISH,
)
_PERSON_SENSE_IDS = (1, 2)

_CODE_LENGTH = 2
_MAX_SHORT_WORD_LENGTH = 3

# Zipf frequencies.
_MIN_COMMON_ZIPF = 3
_MIN_FREQUENT_ZIPF = 5
_MIN_FUNCTION_WORD_ZIPF = 7
_MIN_FOREIGN_ZIPF_EXCESS = 2

# The evidence that a word is a name. The tuples are indexed by rank, where 0 means unlisted.
_SCORE_PER_PERSON_RANK = 2
_SCORE_BY_PLACE_RANK = (0, 1, 3, 4, 6, 8, 0, 5)
_SCORE_BY_ORGANISATION_RANK = (0, 2, 4, 7)
_SENSE_BONUS = 2
_MIN_SCORE_FOR_UNKNOWN_WORD = 1
_MIN_SCORE_FOR_SHORT_OR_KNOWN_WORD = 3
_MIN_SCORE_FOR_FREQUENT_FOREIGN_WORD = 5
_MIN_SCORE_FOR_TRADE_WORD = 6


class LexiconEntry(Struct, gc=False):
    """The columns of `model_lexicon.TRAITS` that come directly from a source.

    The fields up to `truncated_word_class` are in the order of those columns. `table_io.WordRow` describes the first
    seven.
    """

    has_synsets: int = 0
    pos_tag_id: int = 0
    english_zipf: int = 0
    foreign_zipf: int = 0
    capitalisation_level: int = 0
    cluster_id: int = 0
    sense_id: int = 0
    given_name_rank: int = 0
    surname_rank: int = 0
    place_rank: int = 0
    organisation_rank: int = 0
    name_start_level: int = 0  # how often it is the first word of an organisation's name, from 0 to 4
    name_part_level: int = 0  # how often it is a later word
    role_flags: int = 0  # a combination of `VocabularyRole` values
    truncated_word_class: int = 0  # the class of a longer entry that this one is a prefix of
    is_phrase: int = 0
    country_list_index: int = 0

    @property
    def is_common_word(self) -> bool:
        """Whether it is a common English word that is usually in lower case."""
        is_usually_lower_case = self.capitalisation_level in (RARELY_CAPITALISED, SOMETIMES_CAPITALISED)
        return is_usually_lower_case and self.english_zipf >= _MIN_COMMON_ZIPF

    @property
    def is_typical_of_organisations(self) -> bool:
        """Whether it occurs in organisations' names more often than its general frequency predicts."""
        min_level = max(2, min(self.english_zipf, 6) - 2, min(self.foreign_zipf, 5) - 2)
        return max(self.name_start_level, self.name_part_level) >= min_level

    @property
    def _is_usually_capitalised(self) -> bool:
        return self.capitalisation_level >= USUALLY_CAPITALISED

    @property
    def _person_rank(self) -> int:
        return max(self.given_name_rank, self.surname_rank)

    def has_role(self, role: VocabularyRole) -> bool:
        """Return whether the vocabulary list of `role` contains this entry."""
        return bool(self.role_flags & role.value)

    def compute_restored_case(self) -> int:
        """Return the case that the preprocessor assigns.

        Many ordinary words are also rare names, so a word counts as a name only if it is usually capitalised.
        """
        is_place = self.place_rank > PlaceRank.VILLAGE
        is_organisation = self.organisation_rank > 0 or self.has_role(VocabularyRole.LEGAL_FORM)
        return choose_case(
            is_ignored=self.has_role(VocabularyRole.IGNORED),
            has_synsets=bool(self.has_synsets),
            is_name=self._person_rank > 0 and self._is_usually_capitalised,
            is_organisation_or_place=is_organisation or is_place,
        )

    def compute_dictionary_class(self, word_length: int) -> WordClass:
        """Return the word class according to the dictionaries, ignoring the gazetteers."""
        if word_length == 1:
            return WordClass.UNKNOWN
        if self.has_role(VocabularyRole.IGNORED):
            return WordClass.FUNCTION_WORD
        if self.is_common_word:
            return WordClass.ENGLISH
        if word_length <= _MAX_SHORT_WORD_LENGTH:
            return WordClass.FUNCTION_WORD if self.foreign_zipf >= _MIN_FUNCTION_WORD_ZIPF else WordClass.UNKNOWN
        if self.foreign_zipf >= max(_MIN_COMMON_ZIPF, self.english_zipf + _MIN_FOREIGN_ZIPF_EXCESS):
            return WordClass.FOREIGN
        if self._is_usually_capitalised:
            return _WORD_CLASS_BY_SENSE[(self.sense_id - 1) // 2]
        if self.english_zipf and (self.has_synsets or self.capitalisation_level):
            return WordClass.ENGLISH
        return WordClass.UNKNOWN

    def compute_word_class(self, word_length: int) -> WordClass:
        """Return the word class according to all sources."""
        dictionary_class = self.compute_dictionary_class(word_length)
        if word_length == 1:
            return dictionary_class
        if self.role_flags and (role_class := self._classify_by_role(word_length)):
            return role_class
        if self.place_rank >= PlaceRank.CODE:
            is_ambiguous = self.is_common_word or self.given_name_rank == COMMON_RANK
            if word_length == _CODE_LENGTH or not is_ambiguous:
                return WordClass.LOCATION_CODE if self.place_rank == PlaceRank.CODE else WordClass.COUNTRY
        if self.has_role(VocabularyRole.IGNORED):
            return dictionary_class
        if self.is_common_word:
            return self._classify_common_word()
        return self._classify_name(dictionary_class, word_length)

    def _classify_by_role(self, word_length: int) -> WordClass:
        is_title = self.has_role(VocabularyRole.TITLE)
        is_used_as_person = self._is_usually_capitalised and self.sense_id in _PERSON_SENSE_IDS
        if self.given_name_rank == COMMON_RANK and is_used_as_person and word_length > _CODE_LENGTH:
            return WordClass.TITLE if is_title and self.surname_rank < MEDIUM_RANK else WordClass.NAME_OR_WORD
        for cue_role, cue_class in _WORD_CLASS_BY_CUE_ROLE.items():
            if self.has_role(cue_role):
                return cue_class
        if self.has_role(VocabularyRole.LEGAL_FORM):
            return WordClass.LEGAL_FORM if word_length > _CODE_LENGTH else WordClass.SHORT_LEGAL_FORM
        if self.has_role(VocabularyRole.PARTICLE):
            return WordClass.PARTICLE
        is_place_code = self.place_rank >= PlaceRank.CODE and word_length == _CODE_LENGTH
        if self.has_role(VocabularyRole.IGNORED) or (is_place_code and not is_title):
            return WordClass.UNKNOWN
        if is_title:
            return WordClass.TITLE
        if self.has_role(VocabularyRole.STREET):
            return WordClass.STREET
        if self.has_role(VocabularyRole.JARGON):
            is_trade_word = self.has_role(VocabularyRole.TRADE) or self.is_typical_of_organisations
            return WordClass.TRADE_OR_JARGON if is_trade_word else WordClass.JARGON
        return WordClass.TRADE

    def _classify_common_word(self) -> WordClass:
        is_distinctive_chain = (
            self.organisation_rank == OrganisationRank.CHAIN
            and not self.has_synsets
            and self.english_zipf < _MIN_FREQUENT_ZIPF
        )
        if self.organisation_rank == OrganisationRank.WELL_KNOWN or is_distinctive_chain:
            return WordClass.BRAND_OR_WORD if self.has_synsets else WordClass.BRAND
        if self.is_typical_of_organisations:
            return WordClass.TRADE
        if self._person_rank == COMMON_RANK:
            return WordClass.NAME_OR_WORD
        return WordClass.TOWN if self.place_rank >= PlaceRank.CITY else WordClass.ENGLISH

    def _classify_name(self, dictionary_class: WordClass, word_length: int) -> WordClass:
        """Compare the scores of the three gazetteers. The word's sense in general text breaks ties."""
        person_score = _SCORE_PER_PERSON_RANK * self._person_rank
        place_score = _SCORE_BY_PLACE_RANK[self.place_rank]
        brand_score = _SCORE_BY_ORGANISATION_RANK[self.organisation_rank]
        if dictionary_class == WordClass.USED_AS_PERSON:
            person_score += _SENSE_BONUS
        elif dictionary_class == WordClass.USED_AS_LOCATION:
            place_score += _SENSE_BONUS
        elif dictionary_class == WordClass.USED_AS_BRAND:
            brand_score += _SENSE_BONUS
        max_score = max(person_score, place_score, brand_score)

        is_trade_word = self.is_typical_of_organisations and dictionary_class != WordClass.FUNCTION_WORD
        if is_trade_word and max_score < _MIN_SCORE_FOR_TRADE_WORD:
            return WordClass.TRADE
        if max_score < self._get_min_name_score(dictionary_class, word_length):
            return dictionary_class
        if brand_score > max(person_score, place_score):
            return WordClass.BRAND
        if place_score > person_score:
            return WordClass.CITY if self.place_rank >= PlaceRank.REGION else WordClass.TOWN
        max_ambiguous_difference = 1 if min(self.given_name_rank, self.surname_rank) > RARE_RANK else 0
        if abs(self.given_name_rank - self.surname_rank) <= max_ambiguous_difference:
            return WordClass.GIVEN_OR_SURNAME
        return WordClass.GIVEN_NAME if self.given_name_rank > self.surname_rank else WordClass.SURNAME

    def _get_min_name_score(self, dictionary_class: WordClass, word_length: int) -> int:
        if dictionary_class in (WordClass.FOREIGN, WordClass.FUNCTION_WORD) and self.foreign_zipf >= _MIN_FREQUENT_ZIPF:
            return _MIN_SCORE_FOR_FREQUENT_FOREIGN_WORD
        if word_length <= _MAX_SHORT_WORD_LENGTH or dictionary_class != WordClass.UNKNOWN:
            return _MIN_SCORE_FOR_SHORT_OR_KNOWN_WORD
        return _MIN_SCORE_FOR_UNKNOWN_WORD
