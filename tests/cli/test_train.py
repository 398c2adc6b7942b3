"""`wirescreen train` and `wirescreen evaluate`, on a small set of labelled texts."""

import hashlib
import json
from functools import cache

import pytest
from typer.testing import CliRunner

from wirescreen import Screener
from wirescreen.cli.main import build_app
from wirescreen.errors import ConfigError
from wirescreen.training.tables.table_io import read_table
from wirescreen.training.tagger import lexicon_builder

SHOP_NAMES = ["Vrellik", "Omsquat", "Tazdrin", "Plomvex", "Grivnok", "Ulthrop"]


def invoke_command(*arguments):
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module", autouse=True)
def subsampled_tables():
    """Use every 200th row of each table, because compiling the full tables takes ten seconds."""

    @cache
    def read_subsample(directory, kind):
        return read_table(directory, kind)[::200]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lexicon_builder, read_table.__name__, lambda *arguments: list(read_subsample(*arguments)))
        yield


@pytest.fixture(scope="module")
def texts_path(tmp_path_factory):
    rows = [
        {"text": f"ZZ9 {shop} ref {index}", "entities": [[4, 11, "ORG"]]} for shop in SHOP_NAMES for index in range(5)
    ]
    rows += [
        {"text": f"ZZ9 {word} ref {index}", "entities": []} for word in ("Blurnap", "Quindle") for index in range(5)
    ]
    path = tmp_path_factory.mktemp("training") / "texts.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def model_directory(texts_path):
    gazetteer_path, output_directory = texts_path.with_name("shops.txt"), texts_path.with_name("model")
    gazetteer_path.write_text("\n".join([*SHOP_NAMES, "Yexmorb"]))
    flags = ["--generated", 0, "--gazetteer", f"org={gazetteer_path}", "--out", output_directory]
    assert "Training" in invoke_command("train", texts_path, *flags).stderr
    return output_directory


def test_train_with_texts_and_gazetteer_records_them_in_model_card(texts_path, model_directory):
    card = json.loads((model_directory / "card.json").read_text())
    assert card["texts"] == [
        {"name": "texts.jsonl", "count": 40, "sha256": hashlib.sha256(texts_path.read_bytes()).hexdigest()}
    ]
    assert [(entry["name"], entry["count"]) for entry in card["gazetteers"]] == [("shops.txt", 7)]


def test_screener_with_trained_model_tags_name_from_its_gazetteer(model_directory):
    custom_screener, default_screener = Screener(lists=["sample"], model=model_directory), Screener(lists=["sample"])
    result = custom_screener.screen({"text": "ZZ9 Yexmorb ref 1"})
    assert [entity.text for entity in result.entities if entity.type == "ORG"] == ["Yexmorb"]
    assert "YEXMORB" in result.restored_text
    assert custom_screener.versions.model != default_screener.versions.model


def test_evaluate_with_training_file_prints_scores_and_warning(texts_path, model_directory):
    result = invoke_command("evaluate", texts_path, "--model", model_directory)
    assert "ORG 1.000 1.000 1.000 30 30 30" in " ".join(result.stdout.split())
    assert "trained on it" in result.stderr


def test_evaluate_with_errors_flag_masks_card_numbers(tmp_path):
    (tmp_path / "a.conll").write_text("card O\n4111111111111111 O\nfee B-LOC\n")
    [error] = json.loads(invoke_command("evaluate", tmp_path / "a.conll", "--errors", "--json").stdout)["errors"]
    assert error["missed"] == ["LOC fee"]
    assert "4111111111111111" not in error["text"] + invoke_command("evaluate", tmp_path / "a.conll", "--errors").stdout


def test_evaluate_with_folds_scores_every_text_once(texts_path):
    evaluation = json.loads(invoke_command("evaluate", texts_path, "--folds", 3, "--generated", 0, "--json").stdout)
    assert (evaluation["scores"]["all"]["labelled"], evaluation["empty_texts"]) == (30, 10)
    assert evaluation["scores"]["all"]["f1"] > 0.8


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["--generated", 0], "nothing to learn"),
        (["--gazetteer", "shops.txt"], "ORG=FILE"),
        (["--gazetteer", "ORG=absent.txt"], "cannot read absent.txt"),
        (["absent.jsonl"], "cannot read absent.jsonl"),
    ],
)
def test_train_with_invalid_arguments_raises_config_error(tmp_path, arguments, expected_message):
    with pytest.raises(ConfigError, match=expected_message):
        invoke_command("train", "--out", tmp_path, *arguments)


def test_train_with_few_texts_keeps_rare_features(model_directory):
    assert json.loads((model_directory / "card.json").read_text())["training"]["least_count"] == 1
