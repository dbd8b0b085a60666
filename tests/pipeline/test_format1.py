"""Pipelines that version 0.1.0 saved, with the scores that it gave: see data/format1/record.py."""

import shutil

import numpy as np
import pytest
import spacy
import srsly

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.features import catalog
from spacy_paradigm.lang.carried import FORMAT_1_FILES
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.util.storage import read_state, write_state
from tests.helpers import ROOT

BOTH = ("patterns", "markers", "combined", "default")
TRAINED = [f"{lang}-{kind}" for lang in ("en", "de") for kind in BOTH]
TRAINED += [f"en-{kind}" for kind in ("no_lexicon", "own", "meronym", "tree", "knn")]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    shutil.unpack_archive(ROOT / "tests" / "data" / "format1" / "pipelines.tar.xz", folder)
    return folder


def load(folder):
    return spacy.load(folder).get_pipe("paradigm_relations")


def recorded(saved, name):
    return srsly.read_json(saved / "recorded.json")[name]


def assert_same_scores(relations, rows):
    predictions = relations.classify_pairs([row[:2] for row in rows])
    assert len(rows) > 150
    for prediction, (x, y, scores) in zip(predictions, rows, strict=True):
        assert prediction.scores == pytest.approx(scores, abs=1e-4), (x, y)


@pytest.mark.parametrize("name", TRAINED)
def test_a_trained_pipeline_keeps_its_scores_also_when_saved_anew(saved, name, tmp_path):
    relations, rows = load(saved / name), recorded(saved, name)["scores"]
    assert_same_scores(relations, rows)
    relations.nlp.to_disk(tmp_path / "new")
    assert_same_scores(load(tmp_path / "new"), rows)


def test_a_pipeline_without_a_model_block_keeps_its_groups(saved, monkeypatch):
    monkeypatch.setattr(catalog.make_groups, "__defaults__", (["form"],))
    assert_same_scores(load(saved / "en-default"), recorded(saved, "en-default")["scores"])


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_starter_answers_and_corrections_hold(saved, lang):
    untrained = load(saved / f"{lang}-untrained")
    x, y, label = recorded(saved, f"{lang}-untrained")["training"][0]
    assert untrained.classify(x, y).label == label and untrained.evidence(x, y).count
    adapted = load(saved / f"{lang}-adapted")
    for x, y, label in recorded(saved, f"{lang}-adapted")["training"]:
        assert (adapted.classify(x, y).label, adapted.classify(x, y).score) == (label, 1)


def test_corrections_hold_under_a_starter_with_other_labels(saved, swap_pack):
    def add_label(folder):
        state = read_state(folder / "starter.bin")
        state["labels"] = ["added", *state["labels"]]
        for layers in state["networks"]:
            layers[-1] = [
                np.insert(a, 0, 0, axis=a.shape.index(len(state["labels"]) - 1)) for a in layers[-1]
            ]
        write_state(folder / "starter.bin", state)

    swap_pack("en", add_label)
    adapted = load(saved / "en-adapted")
    assert "added" in adapted.labels
    for x, y, label in recorded(saved, "en-adapted")["training"]:
        assert adapted.classify(x, y).scores[label] == 1
    assert adapted.classify("cheap", "expensive").label == "antonym"


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_files_that_format_1_reads_are_unchanged(lang):
    assert FORMAT_1_FILES[lang].items() <= installed_pack(lang).digests.items()


def test_a_trained_pipeline_refuses_other_files_than_its_own(saved, swap_pack):
    swap_pack("en", lambda folder: (folder / "markers.tsv").write_text("and\n"))
    with pytest.raises(ParadigmError, match="markers.tsv of version 0.1.0"):
        load(saved / "en-markers")
    for name in "en-patterns", "en-own":
        assert_same_scores(load(saved / name), recorded(saved, name)["scores"])
