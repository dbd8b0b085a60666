"""Small runs of the steps that build a pack."""

import shutil

import numpy as np
import pytest

from scripts.encoder.collector import Collector
from scripts.encoder.examples import LABELS
from scripts.encoder.listed import add_lists
from scripts.encoder.term_network import train_term_network
from scripts.resources import starter
from scripts.term_lists import LISTS, read_term_lists
from spacy_paradigm.corpus.index import Index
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


def test_an_encoder_is_distilled_and_its_export_answers_as_it_does(examples, tmp_path):
    torch, _ = pytest.importorskip("torch"), pytest.importorskip("onnx")
    from scripts.encoder.__main__ import write_parts
    from scripts.encoder.batches import Packer
    from scripts.encoder.checkpoint import Checkpoint
    from scripts.encoder.network import PairNetwork, Shape
    from scripts.encoder.training import train

    pack = installed_pack("en")
    tokenizer = pack.encoder._tokenizer
    for name, alone_layers, frame in ("student", 1, []), ("teacher-1", 0, [2, 3]):
        network = PairNetwork(Shape(tokenizer.get_vocab_size(), 32, 2, 2, alone_layers))
        Checkpoint(network, tokenizer, frame).write(tmp_path / f"{name}.pt")
    examples.write(tmp_path / "examples.npz")
    train(tmp_path, minutes=0.02)
    write_parts(pack, tmp_path, tmp_path, network_pairs=500)

    terms = ["red wine", "drink", "a", "solid-state drive"]
    packed = Packer(tokenizer, terms, [], "cpu").pack(np.array([[0, 1], [2, 3]]), 1)
    with torch.no_grad():
        logits, _ = Checkpoint.read(tmp_path / "trained-student.pt").network.eval()(packed)
    exported = Pack.in_folder("en", tmp_path).encoder.read([terms[:2], terms[2:]])
    assert exported.probabilities == pytest.approx(logits.softmax(1).numpy(), abs=0.01)
