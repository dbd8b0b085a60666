import shutil

import numpy as np
import pytest
import spacy
import srsly
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.util.storage import FORMAT, deserialize, read_state, replacing_folder, serialize
from tests.helpers import ROOT, blank_component, labelled_corpus

FIXTURES = ROOT / "tests" / "data" / "format1"
FILE = b"".join(
    serialize({"name": "ü", "table": np.arange(6).reshape(2, 3), "none": np.zeros((0, 2))})
)


def test_arrays_come_back():
    state = deserialize(FILE, "file")
    assert (state["name"], state["table"].tolist(), state["none"].shape) == (
        "ü",
        [[0, 1, 2], [3, 4, 5]],
        (0, 2),
    )


@given(st.integers(0, len(FILE) - 1))
def test_any_damage_is_refused_by_name(place):
    for damaged in FILE[:place], FILE[:place] + bytes([FILE[place] ^ 4]) + FILE[place + 1 :]:
        with pytest.raises(ParadigmError, match="^the.file"):
            deserialize(damaged, "the.file")


def test_a_damaged_or_newer_index_is_refused_by_name(tmp_path):
    folder = shutil.copytree(FIXTURES / "index", tmp_path / "index")
    segment, manifest = next(folder.glob("*.segment")), folder / "manifest.json"
    segment.write_bytes(segment.read_bytes()[:-70])
    with pytest.raises(ParadigmError, match=segment.name):
        Index.open(folder)
    manifest.write_text(manifest.read_text().replace('"format": 1', f'"format": {FORMAT + 1}'))
    with pytest.raises(ParadigmError, match="manifest.json has format.*Upgrade"):
        Index.open(folder)


def test_a_failed_replacement_leaves_the_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "old").touch()
    with pytest.raises(OSError, match="full"), replacing_folder(tmp_path / "out") as new:
        (new / "new").touch()
        raise OSError("full")
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "old"]


def test_a_format_1_index_opens():
    relations = blank_component()
    relations.attach(FIXTURES / "index")
    assert relations.evidence("hot", "cold").patterns["X or Y"] == 1
    assert (
        relations.explain("dog", "animal").sentences[0].text.startswith(("He bought", "She knows"))
    )


@pytest.mark.parametrize("name", ["combined", "default"])
def test_a_format_1_pipeline_opens(name):
    relations = spacy.load(FIXTURES / name).get_pipe("paradigm_relations")
    predictions = relations.classify_pairs([("hot", "cold"), ("dog", "animal")])
    assert [prediction.label for prediction in predictions] == ["antonym", "hypernym"]


def layout(node):
    if isinstance(node, dict):
        return {key: layout(value) for key, value in node.items()}
    return (
        f"{node.dtype.str} x {node.ndim}" if isinstance(node, np.ndarray) else type(node).__name__
    )


def stored_layout(folder):
    relations = blank_component(config="combined")
    text, pairs = labelled_corpus()
    relations.collect([text], fast=True)
    relations.fit(pairs)
    relations.to_disk(folder)
    state = read_state(folder / "state.bin")
    # Which pack files there are is data, not layout.
    del state["pack"]
    return {
        "state": layout(state),
        "manifest": layout(srsly.read_json(folder / "index" / "manifest.json")),
        "segment": layout(read_state(next(folder.glob("index/*.segment")))),
    }


def test_the_stored_layout_has_not_changed_unannounced(tmp_path):
    """A changed layout needs a new FORMAT, its own record here, and a migration."""
    recorded = ROOT / "tests" / "data" / f"format{FORMAT}" / "layout.json"
    assert stored_layout(tmp_path) == srsly.read_json(recorded)
