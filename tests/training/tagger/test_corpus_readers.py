import json

import pytest
from hypothesis import given, strategies

from wirescreen.errors import ConfigError
from wirescreen.training.tagger.corpus_readers import read_gazetteer_names, read_labelled_file
from wirescreen.training.tagger.example_batch import TaggerExample

TEXT = "rent José Ruiz Vigo"
EXPECTED_EXAMPLE = TaggerExample(TEXT, [(5, 14, "PER"), (15, 19, "LOC")])


def write_and_read_file(directory, content, file_name="texts.txt", encoding="utf-8"):
    (directory / file_name).write_bytes(content.encode(encoding))
    return read_labelled_file(directory / file_name)


@pytest.mark.parametrize(
    "entities",
    [
        [{"start": 5, "end": 14, "type": "PER"}, {"start": 15, "end": 19, "type": "LOC"}],
        [{"start": 15, "end": 19, "label": "gpe"}, {"start": 4, "end": 15, "label": "Person"}],
        [[5, 14, "PER"], [15, 19, "LOC"], [15, 19, "LOC"]],
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_labelled_file_json_variants_give_same_example(tmp_path, entities, encoding):
    line = json.dumps({"id": 1, "text": TEXT, "entities": entities}, ensure_ascii=False)
    assert write_and_read_file(tmp_path, f"\r\n{line}\r\n\r\n", encoding=encoding).examples == [EXPECTED_EXAMPLE]


@pytest.mark.parametrize("labels", ["O B-PER I-PER B-LOC", "O I-PER I-PER I-LOC", "O B-person E-person S-location"])
def test_read_labelled_file_conll_schemes_give_same_example(tmp_path, labels):
    rows = "".join(f"{token}\tNN {label}\n" for token, label in zip(TEXT.split(), labels.split(), strict=True))
    assert (
        write_and_read_file(tmp_path, f"-DOCSTART- -X- O\n\n# id = 1\n{rows}\n\n{rows}").examples
        == [EXPECTED_EXAMPLE] * 2
    )


def test_read_labelled_file_unsupported_label_is_counted(tmp_path):
    labelled_file = write_and_read_file(tmp_path, "Dutch B-MISC\nAnn B-PER\nBo B-PER\n")
    assert labelled_file == ([TaggerExample("Dutch Ann Bo", [(6, 9, "PER"), (10, 12, "PER")])], {"MISC": 1})


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ('{"text": "secret", "entities": []}\n{"text": "secret"}', "line 2.*entities"),
        ('{"text": "secret", "entities": [[0, 9, "PER"]]}', "line 1.*outside the text"),
        ('{"text": "secret", "entities": [[0, 3, "PER"], [2, 5, "ORG"]]}', "overlap"),
        ('{"text": "secret", "entities": [{"start": 0, "end": 3}]}', "no `type`"),
        ('{"text": "secret', "line 1"),
        ("a O\nsecret words\n", "line 2.*label"),
        ("\n", "no labelled texts"),
    ],
)
def test_read_labelled_file_invalid_content_reports_location_without_text(tmp_path, content, expected_message):
    with pytest.raises(ConfigError, match=expected_message) as error_info:
        write_and_read_file(tmp_path, content)
    assert "secret" not in str(error_info.value).replace(str(tmp_path), "")


@given(
    strategies.lists(
        strategies.tuples(
            strategies.sampled_from(["O", "PER", "ORG"]),
            strategies.lists(strategies.from_regex(r"[a-z#]{1,4}", fullmatch=True), min_size=1, max_size=3),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_read_labelled_file_random_conll_spans_cover_labelled_tokens(tmp_path_factory, chunks):
    rows = [
        f"{token} {label if label == 'O' else 'BI'[index > 0] + '-' + label}\n"
        for label, tokens in chunks
        for index, token in enumerate(tokens)
    ]
    [example] = write_and_read_file(tmp_path_factory.getbasetemp(), "".join(rows)).examples
    assert [(label, example.text[start:end].split()) for start, end, label in example.entities] == [
        chunk for chunk in chunks if chunk[0] != "O"
    ]


@pytest.mark.parametrize(
    ("file_name", "content"), [("a.txt", "# ours\nAcme, Inc\n\n Zed \n"), ("a.csv", "Id;Name\n1;Acme, Inc\n2;Zed\n")]
)
def test_read_gazetteer_names_text_or_csv_returns_stripped_names(tmp_path, file_name, content):
    (tmp_path / file_name).write_text(content)
    assert read_gazetteer_names(tmp_path / file_name) == ["Acme, Inc", "Zed"]
