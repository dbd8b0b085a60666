"""Floors under the starter's accuracy, and what it promises for any pair."""

import numpy as np
import pytest

from spacy_paradigm.models.starter import load_starter
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import Pair
from tests.helpers import ROOT, blank_component

PHRASES = {
    "en": ["hard disk drive", "storage devices", "SSD", "solid-state drive", "x", "€ 5"],
    "de": ["fristlose Kündigung", "Kündigungen", "sich beeilen", "Mietvertrag", "BGB", "x"],
}


def right_share(relations, pairs):
    predictions = relations.classify_pairs([pair[:2] for pair in pairs])
    return np.mean([p.label == pair.label for p, pair in zip(predictions, pairs, strict=True)])


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize(("name", "floor"), [("fresh", 0.9), ("everyday", 0.93)])
def test_accuracy_stays_above_its_floor(lang, name, floor):
    pairs = read_pairs(ROOT / "benchmarks" / "pairs" / f"{name}-{lang}.tsv")
    assert right_share(blank_component(lang), pairs) >= floor


@pytest.mark.parametrize("lang", PHRASES)
def test_an_answer_depends_on_neither_order_nor_batch(lang):
    relations = blank_component(lang)
    pairs = [(x, y) for x in PHRASES[lang] for y in PHRASES[lang]]
    together = relations.classify_pairs(pairs)
    for (x, y), prediction in zip(pairs, together, strict=True):
        alone = relations.classify(y, x).swapped()
        assert alone.scores == pytest.approx(prediction.scores, abs=1e-4)


@pytest.mark.parametrize(
    ("lang", "x", "y"),
    [("en", "glorpish vrunk", "quazzle"), ("en", "dog", "frimbex"), ("de", "Schwumpf", "Haus")],
)
def test_made_up_words_get_no_answer(lang, x, y):
    assert blank_component(lang).classify(x, y).label is None


def test_a_corpus_can_overrule_the_lexicon():
    relations = blank_component("de")
    assert relations.classify("Erlaubnis", "Genehmigung").label == "synonym"
    frames = ["Eine {} oder {} ist nötig.", "Er hat weder {} noch {}.", "Das gilt für {} und {}."]
    frames += ["Sie braucht keine {}, sondern eine {}.", "Es gibt sowohl {} als auch {}."]
    sentences = [
        f"{'Also ' * n}{frame.format(*words)}"
        for n, frame in enumerate(frames * 2)
        for words in [("Erlaubnis", "Genehmigung"), ("Genehmigung", "Erlaubnis")]
    ]
    relations.collect(sentences, fast=True)
    assert relations.classify("Erlaubnis", "Genehmigung").label != "synonym"


def test_related_keeps_to_the_words_class_and_offers_the_corpus_terms():
    relations = blank_component()
    assert not {"go after", "give chase", "tail"} & {p.y for p in relations.related("dog")}
    relations.collect(["The vertex buffer is a buffer.", "Flush all vertex buffers."], fast=True)
    assert "vertex buffer" in [p.y for p in relations.related("buffer", "hyponym", 30)]


def test_explain_gives_its_grounds_in_words():
    relations = blank_component()
    relations.collect(["Fit a torque limiting coupling (TLC) first."], fast=True)
    grounds = relations.explain("torque limiting coupling", "TLC").grounds
    assert "“TLC” can be short for “torque limiting coupling”." in grounds
    assert any("in brackets" in ground for ground in grounds)


def test_the_starter_knows_what_it_was_taught():
    pairs = [Pair("Cold", "hot"), Pair("dogs", "animals"), Pair("spoon", "equinox")]
    assert blank_component().classifier.was_taught(pairs).tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("lang", "things", "categories"),
    [
        ("en", "flute lettuce pillow herring copper ladder", "weapon bird illness currency fruit"),
        ("de", "Flöte Salat Kissen Hering Kupfer Leiter", "Waffe Vogel Krankheit Währung Obst"),
    ],
)
def test_a_general_word_is_no_parent_of_everything(lang, things, categories):
    pairs = [(x, y) for x in things.split() for y in categories.split()]
    predictions = blank_component(lang).classify_pairs(pairs)
    assert sum(p.label == "hypernym" for p in predictions) <= len(pairs) / 10


def test_the_encoder_is_asked_only_in_doubt():
    relations = blank_component()
    plain, rare = relations.classify_pairs([("hot", "cold"), ("sump pump relay", "float switch")])
    assert plain.label == "antonym" and "term_encoder" not in plain.sources
    assert "term_encoder" in rare.sources


def test_the_encoder_seldom_changes_a_label_that_it_was_not_asked_about():
    classifier = blank_component().classifier
    batch = classifier.batch(read_pairs(ROOT / "benchmarks" / "pairs" / "everyday-en.tsv"))
    quick, thorough = load_starter(classifier.pack), load_starter(classifier.pack)
    thorough.sure[:] = np.inf
    first, second = (model.predict(batch).values.argmax(axis=1) for model in (quick, thorough))
    assert (first == second).mean() > 0.99
