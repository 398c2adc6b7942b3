"""The pretrained taggers that `benchmarks.tagger` uses as baselines. All of them run locally."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from wirescreen.extract.tagger.external_extractor import EntitySpan, ExternalExtractor
from wirescreen.training.tagger.corpus_readers import ENTITY_TYPE_BY_LABEL

_BERT_BATCH_SIZE = 16
_STANFORD_MODEL = "edu/stanford/nlp/models/ner/english.all.3class.distsim.crf.ser.gz"
_TOKEN_PATTERN = re.compile(r"\w+|\S")


def load_bert_extractor() -> ExternalExtractor:
    """Load dslim/bert-base-NER, to run on one thread."""
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    ner_pipeline = pipeline("ner", model="dslim/bert-base-NER", aggregation_strategy="first", device="cpu")

    def extract_spans(texts: Sequence[str]) -> list[list[EntitySpan]]:
        sorted_texts = sorted(set(texts), key=len)  # minimises the padding in each batch
        predictions = ner_pipeline(sorted_texts, batch_size=_BERT_BATCH_SIZE)
        entities_by_text = dict(zip(sorted_texts, predictions, strict=True))
        return [
            [
                (entity["start"], entity["end"], entity["entity_group"])
                for entity in entities_by_text[text]
                if entity["entity_group"] in ENTITY_TYPE_BY_LABEL
            ]
            for text in texts
        ]

    return extract_spans


def load_stanford_extractor(jar_directory: Path) -> ExternalExtractor:
    """Wrap Stanford NER's three-class model. `jar_directory` contains CoreNLP's jar and its `models` jar."""

    def extract_spans(texts: Sequence[str]) -> list[list[EntitySpan]]:
        tokens_by_text = [list(_TOKEN_PATTERN.finditer(text)) for text in texts]
        labels = _run_stanford_ner(jar_directory, tokens_by_text)
        token_count = sum(map(len, tokens_by_text))
        if len(labels) != token_count:
            raise RuntimeError(f"Stanford NER returned {len(labels)} labels for {token_count} tokens")
        label_iterator = iter(labels)
        return [_merge_token_labels([(token, next(label_iterator)) for token in tokens]) for tokens in tokens_by_text]

    return extract_spans


def _run_stanford_ner(jar_directory: Path, tokens_by_text: list[list[re.Match[str]]]) -> list[str]:
    sentences = ["".join(f"{token[0]}\tO\n" for token in tokens) + "\n" for tokens in tokens_by_text]
    class_path = os.pathsep.join(map(str, jar_directory.glob("*.jar")))
    with TemporaryDirectory() as temporary_directory:
        input_path = Path(temporary_directory, "tokens.tsv")
        input_path.write_text("".join(sentences), "utf-8")
        command = ["java", "-Dfile.encoding=UTF-8", "-cp", class_path, "edu.stanford.nlp.ie.crf.CRFClassifier"]
        command += ["-loadClassifier", _STANFORD_MODEL, "-testFile", str(input_path)]
        output = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return [line.rpartition("\t")[2] for line in output.split("\n") if "\t" in line]


def _merge_token_labels(labelled_tokens: list[tuple[re.Match[str], str]]) -> list[EntitySpan]:
    """Merge each run of tokens with the same label into one span."""
    spans: list[EntitySpan] = []
    previous_label = "O"
    for token, label in labelled_tokens:
        if label != "O":
            start = spans.pop()[0] if label == previous_label else token.start()
            spans.append((start, token.end(), ENTITY_TYPE_BY_LABEL[label]))
        previous_label = label
    return spans
