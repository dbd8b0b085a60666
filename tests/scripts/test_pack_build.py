"""Small runs of the steps that build a pack."""

import shutil

import pytest

from scripts.encoder.collector import Collector
from scripts.encoder.examples import LABELS
from scripts.encoder.listed import add_lists
from scripts.encoder.term_network import train_term_network
from scripts.resources import starter
from scripts.term_lists import LISTS, read_term_lists
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.encoder import TermEncoder
from spacy_paradigm.lang.pack import DATA, Pack, installed_pack
from spacy_paradigm.models.classifier import Classifier
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.util.network import Network
from tests.helpers import ROOT, blank_component


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    """The start of one term list."""
    folder = tmp_path_factory.mktemp("lists")
    (folder / "terms" / "en").mkdir(parents=True)
    lines = (ROOT / LISTS / "terms" / "en" / "general.txt").read_text("utf-8").splitlines()
    (folder / "terms" / "en" / "general.txt").write_text("\n".join(lines[:600]), "utf-8")
    return folder


@pytest.fixture(scope="module")
def examples(lists):
    collector = Collector()
    add_lists(collector, read_term_lists("en", lists))
    return collector.examples({"lists": 0.8, "strangers": 0.2}, str.upper)


def test_a_closer_label_overrules_a_distant_one():
    collector = Collector()
    collector.add("one", "man", "woman", "cohyponym")
    collector.add("one", "Woman", "man", "antonym")
    collector.add("one", "adult", "man", "hyponym")
    found = collector.examples({"one": 1}, str)
    labelled = zip(found.labelled, found.allowed.argmax(axis=1), strict=True)
    rows = {(found.texts[x], found.texts[y], LABELS[label]) for (x, y), label in labelled}
    assert rows == {("man", "Woman", "antonym"), ("man", "adult", "hypernym")}


def test_a_starter_is_built(lists, tmp_path):
    folder = shutil.copytree(DATA / "en", tmp_path / "en")
    (folder / "starter.bin").unlink()
    rows = [row for statement in read_term_lists("en", lists) for row in statement.rows()]
    text = [f"They said {x} or {y}." for x, y, _ in rows[::4]]
    blank_component().collect(text, fast=True, output=tmp_path / "index")
    starter.main("en", [tmp_path / "index"], folder=folder, lists=lists, share=0.1)
    classifier = Classifier(Index("en"), Pack.in_folder("en", folder))
    predictions = classifier.classify([Pair("hot", "cold"), Pair("oak", "tree")])
    assert [prediction.label for prediction in predictions] == ["antonym", "hypernym"]


def test_the_network_over_vectors_is_trained(examples):
    state = train_term_network(installed_pack("en"), examples, 2000)
    assert Network(state["layers"]).layers[-1][0].shape[0] == len(state["labels"])


def test_the_exported_encoder_answers_as_the_trained_one(examples):
    torch, _ = pytest.importorskip("torch"), pytest.importorskip("onnx")
    from scripts.encoder.__main__ import train_encoder
    from scripts.encoder.batches import pack_pairs
    from scripts.encoder.network import Checkpoint, PairNetwork, Shape

    pack = installed_pack("en")
    tokenizer = pack.encoder._tokenizer
    network = PairNetwork(Shape(tokenizer.get_vocab_size(), 32, 2, 2, 1))
    encoder = TermEncoder(
        train_encoder(Checkpoint(network, tokenizer, [2, 3]), examples, pack, 3000)
    )
    terms = ["red wine", "drink", "a", "solid-state drive"]
    with torch.no_grad():
        trained = network(next(pack_pairs(encoder.read_alone(terms), 1))).softmax(1).numpy()
    assert encoder.read([terms[:2], terms[2:]]).probabilities == pytest.approx(trained, abs=0.01)
