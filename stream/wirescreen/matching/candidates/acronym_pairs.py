"""Pairs an acronym on one side with the words that it abbreviates on the other: TH and TRADING HOUSE."""

from wirescreen.kernels.jit import jitable
from wirescreen.matching.candidates.term_hits import TermHitArray, write_term_hit
from wirescreen.matching.candidates.word_similarity import AsciiArray, MatchType
from wirescreen.matching.indexing.index_layout import ListedTokenArray, TermArray, TokenRole
from wirescreen.matching.name_tokenizer import WordArray, WordGap, get_letter_count
from wirescreen.matching.word_flags import GENERIC_WORD, INSIGNIFICANT_MASK, KNOWN_WORD_MASK
from wirescreen.text.tokenizer import TOKEN_WORD

_MIN_ACRONYM_LENGTH, _MAX_ACRONYM_LENGTH = 2, 5
_MIN_EXPANDED_LENGTH = 4  # of each abbreviated word
_MIN_OTHER_TOKENS = 2  # an acronym is too weak to be half of a name


@jitable
def _may_be_acronym(length: int, flags: int) -> bool:
    if not _MIN_ACRONYM_LENGTH <= length <= _MAX_ACRONYM_LENGTH or flags & INSIGNIFICANT_MASK:
        return False
    return bool(length == _MIN_ACRONYM_LENGTH or flags & GENERIC_WORD or not flags & KNOWN_WORD_MASK)


@jitable
def append_acronym_pairs(
    words: WordArray,
    start_index: int,
    end_index: int,
    letters: AsciiArray,
    listed_tokens: ListedTokenArray,
    terms: TermArray,
    term_letters: AsciiArray,
    candidates: TermHitArray,
    count: int,
) -> int:
    """Append the acronym pairs of `words[start_index:end_index]` to `candidates[:count]`; return the new count."""
    if len(listed_tokens) <= _MIN_OTHER_TOKENS:
        return count
    for token_index in range(len(listed_tokens)):
        if listed_tokens[token_index]["role"] != TokenRole.CORE:
            continue
        term_index = listed_tokens[token_index]["term_index"]
        term_start, term_length = terms[term_index]["letter_start"], get_letter_count(terms[term_index])
        for word_index in range(start_index, end_index):
            word_start, word_length = words[word_index]["letter_start"], get_letter_count(words[word_index])
            if letters[word_start] != term_letters[term_start] or count + _MAX_ACRONYM_LENGTH > len(candidates):
                continue

            # A listed acronym is one pair with all the words.
            if _may_be_acronym(term_length, terms[term_index]["flags"]) and word_index + term_length <= end_index:
                is_match = True
                for i in range(term_length):
                    word = words[word_index + i]
                    is_match &= letters[word["letter_start"]] == term_letters[term_start + i]
                    is_match &= get_letter_count(word) >= _MIN_EXPANDED_LENGTH
                    is_match &= i == 0 or word["gap"] == WordGap.SPACE
                if is_match:
                    last_index = word_index + term_length - 1
                    match_type, letter_end = MatchType.INITIAL.value, words[last_index]["letter_end"]
                    write_term_hit(
                        candidates[count], term_index, match_type, word_start, letter_end, word_index, last_index
                    )
                    candidates[count]["token_index"] = token_index
                    count += 1

            # Each letter of an acronym in the field is the initial of a listed token.
            if (
                _may_be_acronym(word_length, words[word_index]["flags"])
                and words[word_index]["kind"] == TOKEN_WORD
                and token_index + word_length <= len(listed_tokens) >= word_length + _MIN_OTHER_TOKENS
            ):
                is_match = True
                for i in range(word_length):
                    token, start = listed_tokens[token_index + i], word_start + i
                    term = terms[token["term_index"]]
                    is_match &= letters[start] == term_letters[term["letter_start"]]
                    is_match &= token["role"] == TokenRole.CORE and get_letter_count(term) >= _MIN_EXPANDED_LENGTH
                    pair = candidates[count + i]
                    write_term_hit(
                        pair, token["term_index"], MatchType.INITIAL.value, start, start + 1, word_index, word_index
                    )
                    pair["token_index"] = token_index + i
                count += word_length * is_match
    return count
