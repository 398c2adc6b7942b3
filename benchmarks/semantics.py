"""Measures the accuracy of the relation, purpose and sentiment models: `python -m benchmarks.semantics`."""

import argparse
import json
from pathlib import Path

from support.semantics_evaluation import (
    PARTY_TYPES,
    build_payment_batch,
    classify_test_texts,
    compute_macro_f1,
    compute_precision_recall,
    load_relation_cases,
    predict_baseline_links,
    predict_links,
)
from wirescreen.events import Payment
from wirescreen.extract.semantics.analyzer import SemanticAnalyzer
from wirescreen.extract.semantics.model_file import read_semantic_model
from wirescreen.extract.semantics.pair_features import PAPER_FEATURE_COUNT
from wirescreen.extract.tagger.tagger import EntityTagger
from wirescreen.files.resources import get_packaged_model_path
from wirescreen.training.generator.labelled_text import LabelledSpan, LabelledText
from wirescreen.training.generator.text_generator import generate_texts
from wirescreen.training.semantics.classifier_trainer import TRAINING_DATA_DIRECTORY
from wirescreen.training.semantics.default_models import DEFAULT_RELATION_NAMES, load_unlabelled_texts
from wirescreen.training.semantics.relation_trainer import build_relation_corpus, read_seeds, train_relation

RE3D_ENTITY_TYPES = {"Person": "PER", "Organisation": "ORG", "Location": "LOC"}
ORDINARY_TEXT_COUNT = 20_000
TITLE_WIDTH = 36


def load_re3d_cases(corpus_directory):
    """Return the documents of re3d, and their `CoLocated` links between a party and a location."""
    texts, links = [], set()
    for source_directory in sorted(path for path in corpus_directory.iterdir() if path.is_dir()):
        documents, entities, relations = (
            [json.loads(line) for line in (source_directory / f"{name}.json").read_text("utf-8").splitlines()]
            for name in ("documents", "entities", "relations")
        )
        for document in documents:
            spans_by_start = {
                entity["begin"]: LabelledSpan(entity["begin"], entity["end"], RE3D_ENTITY_TYPES[entity["type"]])
                for entity in entities
                if entity["documentId"] == document["_id"] and entity["type"] in RE3D_ENTITY_TYPES
            }
            types_by_start = {start: span.type for start, span in spans_by_start.items()}
            for relation in relations:
                if relation["documentId"] != document["_id"] or relation["type"] != "CoLocated":
                    continue
                starts = relation["sourceBegin"], relation["targetBegin"]
                for subject_start, object_start in (starts, starts[::-1]):
                    if types_by_start.get(subject_start) in PARTY_TYPES and types_by_start.get(object_start) == "LOC":
                        links.add((len(texts), subject_start, object_start))
            texts.append(LabelledText(document["text"], sorted(spans_by_start.values())))
    return texts, links


def predict_links_with_tagger(analyzer, texts, relation_name):
    """Like `predict_links`, from unlabelled text. A tagged entity counts as the labelled entity that it overlaps."""

    def find_labelled_start(text_index, entity):
        spans = texts[text_index].entities
        overlapping_starts = (span.start for span in spans if span.start < entity.end and span.end > entity.start)
        return next(overlapping_starts, -1) if entity.text else None

    corpus = build_relation_corpus(
        [LabelledText(labelled_text.text, []) for labelled_text in texts], EntityTagger.load().tag_batch
    )
    return {
        (index, find_labelled_start(index, relation.subject), find_labelled_start(index, relation.object))
        for index, relations in enumerate(analyzer.extract_relations(*corpus))
        for relation in relations
        if relation.type == relation_name
    }


def report_relations(analyzer, file_suffix, re3d_directory):
    texts, expected_links = load_relation_cases(file_suffix)
    unlabelled_corpus = build_relation_corpus(load_unlabelled_texts())
    classifiers = [
        read_semantic_model(get_packaged_model_path(f"meaning/{task}.model")) for task in ("purpose", "sentiment")
    ]
    for relation_name in DEFAULT_RELATION_NAMES:
        seeds = read_seeds(TRAINING_DATA_DIRECTORY / f"{relation_name}.csv")
        ablated_models = {
            "seeds only": train_relation(relation_name, seeds, unlabelled_corpus, iteration_count=0),
            "paper's features": train_relation(
                relation_name, seeds, unlabelled_corpus, feature_count=PAPER_FEATURE_COUNT
            ),
        }
        links_by_system = {
            "default": predict_links(analyzer, texts, relation_name),
            "default, with tagger": predict_links_with_tagger(analyzer, texts, relation_name),
        }
        for title, model in ablated_models.items():
            links_by_system[title] = predict_links(SemanticAnalyzer([*classifiers, model]), texts, relation_name)
        links_by_system["nearest entity"] = predict_baseline_links(texts, relation_name)
        for title, predicted_links in links_by_system.items():
            print_link_scores(f"{relation_name}: {title}", predicted_links, expected_links[relation_name])
    if re3d_directory:
        texts, re3d_links = load_re3d_cases(re3d_directory)
        print_link_scores("re3d: default", predict_links(analyzer, texts, "located_in"), re3d_links)
        print_link_scores("re3d: nearest entity", predict_baseline_links(texts, "located_in"), re3d_links)


def print_link_scores(title, predicted_links, expected_links):
    precision, recall = compute_precision_recall(predicted_links, expected_links)
    print(f"{title:{TITLE_WIDTH}} precision {precision:.2f}  recall {recall:.2f}  of {len(expected_links)} links")


def report_classifiers(analyzer, file_suffix):
    cases_by_task = {task: classify_test_texts(analyzer, task, file_suffix) for task in ("purpose", "sentiment")}
    for task, cases in cases_by_task.items():
        print(f"{task:{TITLE_WIDTH}} macro-F1 {compute_macro_f1(cases):.2f}  on {len(cases)} texts")
    precision, recall = compute_precision_recall(
        {case.text for case in cases_by_task["sentiment"] if case.predicted_label == "abusive"},
        {case.text for case in cases_by_task["sentiment"] if case.expected_label == "abusive"},
    )
    print(f"{'abusive':{TITLE_WIDTH}} precision {precision:.2f}  recall {recall:.2f}")
    payments = (Payment(text=labelled_text.text) for labelled_text in generate_texts(ORDINARY_TEXT_COUNT, seed=1))
    purposes = analyzer.classify_purposes(build_payment_batch(payments))
    false_positive_count = sum(purpose.sentiment == "abusive" for purpose in purposes)
    print(f"{'abusive, in ordinary texts':{TITLE_WIDTH}} {false_positive_count} of {len(purposes):,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--re3d", type=Path, metavar="DIR", help="the directory of Dstl's re3d corpus")
    parser.add_argument("--dev", action="store_true", help="use the development texts")
    arguments = parser.parse_args()
    analyzer, file_suffix = SemanticAnalyzer.load(), "_dev" if arguments.dev else ""
    report_relations(analyzer, file_suffix, arguments.re3d)
    report_classifiers(analyzer, file_suffix)


if __name__ == "__main__":
    main()
