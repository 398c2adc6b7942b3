"""Builds the exact `AlignmentSummary` of a comparison. The score bound builds an optimistic one from the arrays."""

from wirescreen.matching.candidates.word_similarity import MatchType
from wirescreen.matching.indexing.entry_reader import ListedToken
from wirescreen.matching.indexing.index_layout import TokenRole
from wirescreen.matching.reference_data import get_reference_data
from wirescreen.matching.scoring import parameters
from wirescreen.matching.scoring.name_comparison import NameComparison
from wirescreen.matching.scoring.structure_penalties import AlignmentSummary, MissingSummary, PairSummary
from wirescreen.matching.word_flags import (
    COMPOUND_PREFIX,
    GENERATION_SUFFIX,
    GENERIC_WORD,
    KNOWN_WORD_MASK,
    PLACE_NAME,
    VESSEL_CUE,
    get_rarity,
)

_MIN_SPELLED_OUT_LEGAL_FORM_LENGTH = 7


def summarise_comparison(comparison: NameComparison) -> AlignmentSummary:
    """Return the summary from which `structure_penalties` computes its terms."""
    name = comparison.name
    is_craft = name.indexed_entry.entry.type in ("vessel", "aircraft")
    ignored_flags = GENERATION_SUFFIX if name.is_person else 0
    words_before, words_inside, words_after = (
        [word for word in words if not word.flags & ignored_flags]
        for words in (comparison.words_before, comparison.words_inside, comparison.words_after)
    )
    has_substitute = False
    if name.is_person and (missing_roles := _find_replaceable_roles(comparison)):
        # One name beside the span is part of the payment's name. Several are another person.
        has_substitute = bool(words_inside) or any(
            missing_roles != {TokenRole.MIDDLE_NAME} or (len(words) == 1 and comparison.is_standalone)
            for words in (words_before, words_after)
            if words
        )
    return AlignmentSummary(
        paired=_summarise_pairs(comparison),
        missing=_summarise_missing_tokens(comparison.missing_tokens),
        is_person=name.is_person,
        is_craft=is_craft,
        is_alias=name.kind_label != "listed name",
        in_small_list=name.in_small_list,
        token_count=len(name.tokens),
        in_name_field=comparison.in_name_field,
        is_delimited=comparison.is_delimited or (comparison.is_truncated and comparison.in_name_field),
        has_cue=not name.is_person and _has_cue(comparison, is_craft=is_craft),
        is_embedded=comparison.is_embedded,
        attached_count=len(comparison.attached_letters),
        inside_count=len(words_inside),
        adjacent_side_count=bool(words_before) + bool(words_after),
        extra_bits=sum(
            parameters.compute_unpaired_bits(get_rarity(word.flags), word.flags, len(word.folded_text))
            for word in (*words_before, *words_inside, *words_after)
        ),
        has_substitute=has_substitute,
        has_words_from_other_names=bool(comparison.words_from_other_names),
    )


def _summarise_pairs(comparison: NameComparison) -> PairSummary:
    pairs, origins = comparison.significant_pairs, get_reference_data().word_sets["origins"]
    full_pairs = [pair for pair in pairs if pair.match_type != MatchType.INITIAL]
    initial_pairs = [pair for pair in pairs if pair.match_type == MatchType.INITIAL]
    match_types = {pair.match_type for pair in full_pairs}
    respelled_types = match_types - {MatchType.EXACT, MatchType.DISGUISED, MatchType.UNVOWELLED}
    token_indexes = [pair.token_index for pair in pairs]
    specific_pairs = [pair for pair in pairs if pair.token.folded_text not in origins]
    return PairSummary(
        word_count=len(pairs),
        name_count=sum(not pair.token.flags & COMPOUND_PREFIX for pair in pairs),
        letter_count=sum(len(pair.token.folded_text) for pair in pairs),
        information_bits=comparison.information_bits,
        role_mask=sum({1 << pair.token.role for pair in pairs}),
        initial_role_mask=sum({1 << pair.token.role for pair in initial_pairs}),
        use_count=pairs[-1].token.use_count if pairs else 0,
        is_changed=len(comparison.changed_pairs) > len(initial_pairs),
        is_respelled=bool(respelled_types),
        is_unvowelled=MatchType.UNVOWELLED in match_types,
        is_reordered=token_indexes != sorted(token_indexes),
        has_known_word=any(
            (pair.token.flags | pair.first_word.flags) & KNOWN_WORD_MASK or pair.folded_text.isdigit() for pair in pairs
        ),
        are_all_indistinct=all(
            pair.token.flags & KNOWN_WORD_MASK or len(pair.folded_text) <= parameters.MAX_INDISTINCT_WORD_LENGTH
            for pair in specific_pairs
        ),
        has_full_forename=any(
            pair.token.role < TokenRole.SURNAME and not pair.token.flags & COMPOUND_PREFIX for pair in full_pairs
        ),
        # ABDUL may occur twice in a name, once in full and once as an initial.
        has_surname_initial=not comparison.is_truncated
        and any(
            pair.token.role == TokenRole.SURNAME
            and len(pair.folded_text) == 1
            and all(pair.token.folded_text != other.token.folded_text for other in full_pairs)
            for pair in initial_pairs
        ),
    )


def _summarise_missing_tokens(tokens: list[ListedToken]) -> MissingSummary:
    return MissingSummary(
        token_count=len(tokens),
        generic_count=sum(token.flags & GENERIC_WORD != 0 for token in tokens),
        place_count=sum(token.flags & (GENERIC_WORD | PLACE_NAME) == PLACE_NAME for token in tokens),
        information_bits=sum(
            parameters.compute_unpaired_bits(token.rarity, token.flags, len(token.folded_text)) for token in tokens
        ),
        role_mask=sum({1 << token.role for token in tokens}),
    )


def _find_replaceable_roles(comparison: NameComparison) -> set[int]:
    """A Spanish woman's second surname is either her husband's, after DE, or her mother's, so it does not count."""
    tokens = comparison.name.tokens
    may_be_married = comparison.information_bits >= parameters.MIN_MARRIED_NAME_BITS
    return {
        token.role
        for token in comparison.missing_tokens
        if not (
            may_be_married
            and token.role == TokenRole.SECOND_SURNAME
            and tokens[tokens.index(token) - 1].folded_text == "de"
        )
    }


def _has_cue(comparison: NameComparison, *, is_craft: bool) -> bool:
    """Return whether the field marks the span as a name: by a cue such as M/V, or by a compatible legal form."""
    if is_craft:
        preceding_words, next_word = comparison.get_preceding_words(2), comparison.get_next_word()
        vessel_cues = get_reference_data().word_sets["vessel cues"]
        is_preceded_by_cue = not vessel_cues.isdisjoint([*preceding_words[-1:], "".join(preceding_words)])
        return is_preceded_by_cue or bool(next_word and next_word.flags & VESSEL_CUE)
    legal_form_length = sum(
        len(pair.folded_text) for pair in comparison.pairs if pair.token.role == TokenRole.LEGAL_FORM
    )
    is_spelled_out = legal_form_length >= _MIN_SPELLED_OUT_LEGAL_FORM_LENGTH
    return is_spelled_out or comparison.has_compatible_legal_form(comparison.name.legal_forms)
