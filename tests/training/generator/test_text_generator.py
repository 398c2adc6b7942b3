import json
import os
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest

from wirescreen.files.resources import get_gazetteer_path
from wirescreen.training.generator import word_lists
from wirescreen.training.generator.labelled_text import ALL_MARKERS
from wirescreen.training.generator.text_generator import generate_texts, load_default_grammar, load_written_texts


@pytest.fixture(scope="module")
def generated_texts():
    return list(generate_texts(6000, seed=1))


def assert_well_formed(labelled_text):
    text, entities = labelled_text
    assert text.strip()
    assert not set(text) & set(ALL_MARKERS + "¶{}"), text
    for start, end, entity_type in entities:
        name = text[start:end]
        assert entity_type in ("PER", "ORG", "LOC")
        assert 0 <= start < end <= len(text)
        assert name == name.strip() and any(map(str.isalpha, name)), text
    assert all(span.end <= next_span.start for span, next_span in pairwise(entities))


def test_generate_texts_smaller_count_gives_prefix(generated_texts):
    assert list(generate_texts(200, seed=1)) == generated_texts[:200]
    assert list(generate_texts(200, seed=2)) != generated_texts[:200]


def test_generate_texts_different_hash_seed_gives_same_texts(generated_texts):
    script = (
        "import json; from wirescreen.training.generator.text_generator import generate_texts; "
        "print(json.dumps(list(generate_texts(500, seed=1))))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert json.loads(output) == json.loads(json.dumps(generated_texts[:500]))


@pytest.mark.parametrize("field", ["text", "name", "address"])
def test_generate_texts_any_field_has_valid_spans(field):
    for labelled_text in generate_texts(3000, seed=3, field=field):
        assert_well_formed(labelled_text)


def test_generate_texts_large_sample_is_diverse(generated_texts):
    text_count = len(generated_texts)
    type_counts = Counter(span.type for _, entities in generated_texts for span in entities)
    assert min(type_counts["PER"], type_counts["ORG"], type_counts["LOC"]) > 0.2 * text_count
    assert 0.15 < sum(not entities for _, entities in generated_texts) / text_count < 0.35
    assert 0.4 < sum(text.isupper() for text, _ in generated_texts) / text_count < 0.8
    assert len({text for text, _ in generated_texts}) > 0.93 * text_count


def test_generate_texts_large_sample_includes_unlisted_names(generated_texts):
    listed_names = {name.lower() for role in ("given", "surname") for name in word_lists.load_person_names(role)}
    names = [
        text[span.start : span.end].lower() for text, spans in generated_texts for span in spans if span.type == "PER"
    ]
    unlisted_names = [
        name for name in names if any(len(word) > 3 and word not in listed_names for word in name.split())
    ]
    assert len(unlisted_names) > 0.2 * len(names)


def test_load_written_texts_all_lines_have_valid_spans():
    written_texts = load_written_texts()
    assert len(written_texts) > 1000
    for labelled_text in written_texts:
        assert_well_formed(labelled_text)
        assert not any(bracket in labelled_text.text for bracket in ("[P ", "[O ", "[L ")), labelled_text.text


def test_default_grammar_every_vocabulary_section_has_region():
    vocabulary_names = {path.stem for path in get_gazetteer_path("vocabulary").glob("*.txt")} - {"regions"}
    sections = {section for name in vocabulary_names for section in word_lists.load_vocabulary_sections(name)}
    assert sections - load_default_grammar().rules_by_region.keys() == set()


def test_load_written_texts_compared_with_dev_set_has_no_overlap(shared):
    lines = (shared / "wire/dev.jsonl").read_text("utf-8").splitlines()
    dev_texts = {json.loads(line)["text"].lower() for line in lines}
    assert not dev_texts & {text.lower() for text, _ in load_written_texts()}
