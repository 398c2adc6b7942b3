import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirescreen.text import character_table, tokenizer
from wirescreen.text.tokenizer import split_folded_words, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Müller-Straße 4", ["muller", "strasse", "4"]),
        ("Ste\u200bpan Vor\u200dlin", ["stepan", "vorlin"]),
        ("Jose\u0301", ["jose"]),
        ("ＡＣＭＥ １２", ["acme", "12"]),
        ("SНIPPING", ["shipping"]),
        ("Нина", ["nina"]),
        ("INV2291 0025WEST", ["inv", "2291", "0025", "west"]),
        ("A1234BC H0TEL B2", ["a1234bc", "h0tel", "b2"]),
        ("", []),
    ],
)
def test_split_folded_words_any_script_returns_ascii(text, expected):
    assert split_folded_words([text]) == [expected]


def test_tokenize_mixed_text_sets_gaps_and_kinds():
    rows = tokenize(["a b  12\nx9/"]).rows
    assert rows["gap"].tolist() == [
        tokenizer.GAP_NEWLINE,
        tokenizer.GAP_SPACE,
        tokenizer.GAP_MULTIPLE_SPACES,
        tokenizer.GAP_NEWLINE,
        tokenizer.GAP_NONE,
    ]
    assert rows["kind"].tolist() == [
        tokenizer.TOKEN_WORD,
        tokenizer.TOKEN_WORD,
        tokenizer.TOKEN_NUMBER,
        tokenizer.TOKEN_ALPHANUMERIC,
        tokenizer.TOKEN_PUNCTUATION,
    ]


def test_tokenize_key_ignores_case_and_original_hash_ignores_digits():
    upper, lower, number, other_number = tokenize(["ÉCOLE ecole 123 987"]).rows
    assert upper["key"] == lower["key"] and upper["original_hash"] != lower["original_hash"]
    assert number["original_hash"] == other_number["original_hash"] and number["key"] != other_number["key"]


@given(st.lists(st.text(st.characters() | st.sampled_from("aB1 .\n\u200b\u0301ßНﬃ"), max_size=30), max_size=4))
def test_tokenize_any_text_covers_each_visible_character_once(texts):
    tokens = tokenize(texts)
    for text_index, text in enumerate(texts):
        rows = tokens.rows[tokens.token_offsets[text_index] : tokens.token_offsets[text_index + 1]]
        covered = [i for row in rows for i in range(row["start"], row["end"])]
        assert covered == sorted(set(covered))
        for i, character in enumerate(text):
            kind = character_table.CHARACTER_TABLE[ord(character)]["kind"]
            if kind != character_table.CHAR_IGNORED:
                assert (i in covered) == (kind not in (character_table.CHAR_SPACE, character_table.CHAR_LINE_BREAK))
        single_text_rows = tokenize([text]).rows
        assert rows[["start", "end", "key"]].tolist() == single_text_rows[["start", "end", "key"]].tolist()
