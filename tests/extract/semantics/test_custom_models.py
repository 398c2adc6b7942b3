import json
import zlib

import msgspec
import pytest
from typer.testing import CliRunner

from support.semantics_evaluation import SEMANTICS_DATA_DIRECTORY, build_payment_batch
from wirescreen.cli.commands.learn import app
from wirescreen.errors import ConfigError
from wirescreen.events import Payment
from wirescreen.extract.semantics.analyzer import SemanticAnalyzer
from wirescreen.extract.semantics.model_file import read_semantic_model
from wirescreen.training.generator.labelled_text import parse_bracketed_text
from wirescreen.training.semantics.relation_trainer import build_relation_corpus

PURPOSE_CSV = "text,label,code\nhay bales,feed,FEED\nhay and oats,feed,\nmüsli oats,feed,\nnew horseshoes,farrier,\n"
SPREADSHEET_EXPORTS = {
    "with a byte order mark": PURPOSE_CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons in Windows-1252": PURPOSE_CSV.replace(",", ";").encode("cp1252"),
    "tabs in UTF-16": PURPOSE_CSV.replace(",", "\t").encode("utf-16"),
    "a title and empty rows": ("Stable accounts,,\n,,\n" + PURPOSE_CSV.replace("\n", "\n,,\n")).encode(),
    "other case": PURPOSE_CSV.replace("text,label,code", "Text, Label ,CODE")
    .replace("bales,feed", "bales,Feed ")
    .encode(),
}


def run_learn_command(*arguments):
    return CliRunner().invoke(app, ["learn", *map(str, arguments)], catch_exceptions=False)


def train_from_csv(output_directory, csv_content, task="purpose", *flags):
    csv_path = output_directory / "rows.csv"
    csv_path.write_bytes(csv_content)
    assert run_learn_command(task, csv_path, "--out", output_directory, *flags).exit_code == 0
    return output_directory / f"{task}.model"


def classify_texts(model_path, *texts):
    return SemanticAnalyzer.load([model_path]).classify_purposes(
        build_payment_batch(Payment(text=text) for text in texts)
    )


def extract_works_for_pairs(model_path):
    texts = ["[P IDA ROSS] EMPLOYEE OF [O KILN LTD] MAY", "[P IDA ROSS] TO [O KILN LTD] INV 4"]
    corpus = build_relation_corpus([parse_bracketed_text(text) for text in texts])
    return [
        (relation.subject.text, relation.object.text)
        for relations in SemanticAnalyzer.load([model_path]).extract_relations(*corpus)
        for relation in relations
        if relation.type == "works_for"
    ]


def test_learn_purpose_from_csv_overrides_default_model(tmp_path):
    model_path = train_from_csv(tmp_path, PURPOSE_CSV.encode())
    assert [(purpose.label, purpose.code) for purpose in classify_texts(model_path, "OATS", "rent")] == [
        ("feed", "FEED"),
        (None, None),
    ]
    assert json.loads(model_path.with_suffix(".json").read_text())["version"] == read_semantic_model(model_path).version
    assert SemanticAnalyzer.load([model_path]).version != SemanticAnalyzer.load().version


@pytest.mark.parametrize("export_name", SPREADSHEET_EXPORTS)
def test_learn_purpose_from_spreadsheet_export_writes_identical_model(tmp_path, export_name):
    expected_model_bytes = train_from_csv(tmp_path, PURPOSE_CSV.encode()).read_bytes()
    assert train_from_csv(tmp_path, SPREADSHEET_EXPORTS[export_name]).read_bytes() == expected_model_bytes


def test_learn_purpose_with_extend_keeps_default_labels(tmp_path):
    model_path = train_from_csv(tmp_path, PURPOSE_CSV.encode(), "purpose", "--extend")
    assert [purpose.label for purpose in classify_texts(model_path, "hay", "rent")] == ["feed", "rent"]


def test_learn_sentiment_from_small_csv_detects_abuse(tmp_path):
    model_path = train_from_csv(
        tmp_path, b"text,label\nyou toad,abusive\nvile toad,abusive\nrent for may,neutral\n", "sentiment"
    )
    assert classify_texts(model_path, "toad")[0].sentiment == "abusive"


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"", "empty"),
        (b"text,label\n", "no rows"),
        (b"text,kind\nhay,feed\n", "no `label` column"),
        (b"text,label\nhay,feed\noats,\n", "line 3"),
        (b"text,label\nhay,feed\n", "from 2 to"),
        (b"text,label\n1,feed\n2,farrier\n", "no words"),
    ],
)
def test_learn_purpose_from_invalid_csv_reports_cause(tmp_path, content, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        train_from_csv(tmp_path, content)


def test_learn_relation_from_seeds_only_extracts_new_relation(tmp_path):
    assert (
        run_learn_command(
            "relation", "works_for", SEMANTICS_DATA_DIRECTORY / "works_for.csv", "--out", tmp_path
        ).exit_code
        == 0
    )
    assert extract_works_for_pairs(tmp_path) == [("IDA ROSS", "KILN LTD")]


@pytest.mark.parametrize(
    ("row", "expected_message"),
    [("Ann Lee of Kiln Ltd,Ann Lee,Oven Ltd", "line 2: the object is not"), ("rent,,", "no row has")],
)
def test_learn_relation_from_invalid_seeds_reports_cause(tmp_path, row, expected_message):
    (tmp_path / "seeds.csv").write_text(f"text,subject,object\n{row}\n")
    with pytest.raises(ConfigError, match=expected_message):
        run_learn_command("relation", "works_for", tmp_path / "seeds.csv", "--out", tmp_path)


def test_load_stored_format_1_models_gives_same_predictions():
    assert [purpose.label for purpose in classify_texts(SEMANTICS_DATA_DIRECTORY / "stored", "OATS", "horseshoes")] == [
        "feed",
        "farrier",
    ]
    assert extract_works_for_pairs(SEMANTICS_DATA_DIRECTORY / "stored") == [("IDA ROSS", "KILN LTD")]


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"text,label\n", "corrupt"),
        ((SEMANTICS_DATA_DIRECTORY / "stored" / "purpose.model").read_bytes()[:60], "corrupt"),
        (zlib.compress(msgspec.msgpack.encode({"format": 2})), "model format 2"),
    ],
    ids=["not a model", "truncated", "unsupported format"],
)
def test_load_invalid_model_file_reports_cause(tmp_path, content, expected_message):
    (tmp_path / "custom.model").write_bytes(content)
    with pytest.raises(ConfigError, match=expected_message):
        SemanticAnalyzer.load([tmp_path])
