import pickle
import shutil

import numpy as np
import pytest
import spacy

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.errors import ParadigmError, ParadigmWarning
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.catalog import GROUPS
from spacy_paradigm.lang.pack import Pack, installed_pack
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.pipeline.saving import STATE_FILE
from spacy_paradigm.util.storage import read_state, write_state
from tests.helpers import ROOT, blank_component, labelled_corpus

TEXT, PAIRS = labelled_corpus()
QUERIES = [pair[:2] for pair in PAIRS] + [("warmer", "cool"), ("honest", "dishonest")]


def change_state(path, **changes):
    state = read_state(path)
    write_state(path, state | {key: change(state[key]) for key, change in changes.items()})


def change_words(folder):
    change_state(folder / "words.bin", repairs=lambda repairs: {})


def change_everything(folder):
    change_words(folder)
    change_state(folder / "vectors.bin", codes=lambda codes: np.roll(codes, 1, axis=0))
    change_state(folder / "starter.bin", trust=lambda trust: trust / 2)
    (folder / "lexicon.bin").unlink()
    (folder / "weights.bin").unlink()
    (folder / "markers.tsv").write_text("and\n")
    for name in "cues.json", "affixes.json":
        (folder / name).write_text("{}")


def component(kind):
    relations = blank_component(config=kind if kind in ("patterns", "combined") else None)
    relations.collect([TEXT], fast=True)
    if kind != "untrained":
        relations.fit(PAIRS[::3] if kind == "adapted" else PAIRS, from_starter=kind == "adapted")
    return relations


@pytest.mark.filterwarnings("error::spacy_paradigm.errors.ParadigmWarning")
@pytest.mark.parametrize("kind", ["untrained", "adapted", "default", "combined"])
def test_saved_answers_outlast_the_installed_pack(kind, tmp_path, swap_pack):
    relations, starter = component(kind), blank_component().classify_pairs(QUERIES)
    expected, data = relations.classify_pairs(QUERIES), relations.to_bytes()
    relations.nlp.to_disk(tmp_path / "first")
    swap_pack("en", change_everything)
    assert blank_component().classify_pairs(QUERIES) != starter

    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    loaded = spacy.load(tmp_path / "second").get_pipe("paradigm_relations")
    shutil.rmtree(tmp_path / "second")
    fresh = blank_component(config="combined" if kind == "combined" else None)
    for copy in loaded, pickle.loads(pickle.dumps(loaded)), fresh.from_bytes(data):
        assert copy.classify_pairs(QUERIES) == expected


@pytest.mark.parametrize(("kind", "parts"), [("patterns", set()), ("combined", {"markers"})])
def test_a_model_carries_only_what_it_reads(kind, parts, tmp_path):
    component("untrained").to_disk(tmp_path)
    assert (tmp_path / "pack" / "starter.bin").exists()
    component(kind).to_disk(tmp_path)
    expected = {Pack.PARTS[name].file for name in parts | Pack.word_parts()}
    assert {path.name for path in (tmp_path / "pack").iterdir()} == expected


@pytest.mark.parametrize("name", GROUPS)
def test_a_group_declares_the_parts_that_it_reads(name, workspace):
    group, pack = GROUPS[name](), installed_pack("en").with_own()
    batch = Batch([Pair(*pair) for pair in PAIRS], Index.open(workspace / "index"), pack)
    group.fit(batch, sorted(set(batch.labels)))
    group.extract_swapped(batch, group.extract(batch))
    # A part stays among the pack's attributes once it has been read.
    assert (vars(pack).keys() & Pack.PARTS.keys()) - Pack.word_parts() <= set(group.parts)


def test_a_damaged_carried_file_is_refused_by_name(tmp_path, swap_pack):
    component("combined").to_disk(tmp_path)
    swap_pack("en", change_everything)
    (tmp_path / "pack" / "markers.tsv").write_text("but\n")
    with pytest.raises(ParadigmError, match="markers.tsv is missing, truncated or corrupt"):
        blank_component(config="combined").from_disk(tmp_path)


def test_use_after_fit_waits_for_the_next_fit():
    relations = component("combined")
    expected = relations.classify_pairs(QUERIES)
    with pytest.warns(ParadigmWarning, match="next fit"):
        relations.use(markers={"never": "contrast"})
    for copy in relations, blank_component(config="combined").from_bytes(relations.to_bytes()):
        assert copy.classify_pairs(QUERIES) == expected
        copy.fit(PAIRS)
        assert list(copy.evidence("hot", "cold").markers) == ["X never Y"]


def test_a_loaded_pipeline_trains_anew_on_the_installed_pack(swap_pack):
    data = component("combined").to_bytes()
    swap_pack("en", lambda folder: (folder / "markers.tsv").write_text("never\n"))
    relations = blank_component(config="combined").from_bytes(data)
    assert "X but Y" in relations.evidence("hot", "cold").markers
    relations.fit(PAIRS)
    assert list(relations.evidence("hot", "cold").markers) == ["X never Y"]


def test_two_word_tables_never_mix_unnoticed(tmp_path, workspace, swap_pack):
    def add_corpus():
        index_files([workspace / "corpus.txt"], tmp_path, pack=installed_pack("en"), fast=True)

    add_corpus()
    swap_pack("en", change_words)
    with pytest.raises(ParadigmError, match="word table"):
        add_corpus()
    relations = blank_component()
    for index in ROOT / "tests" / "data" / "format1" / "index", tmp_path:
        with pytest.warns(ParadigmWarning, match="another word table"):
            relations.attach(index)
    with pytest.raises(ParadigmError, match="word table"):
        relations.collect([TEXT])


def test_two_versions_of_a_tagger_never_mix(tmp_path, english, monkeypatch):
    english.collect(["A dog."], output=tmp_path)
    monkeypatch.setitem(english.nlp.meta, "version", "9.0.0")
    newer = english.nlp.create_pipe("paradigm_relations")
    with pytest.raises(ParadigmError, match="pipeline version 3.8.0 .* 9.0.0"):
        newer.collect(["A cat."], output=tmp_path)


def test_what_only_drafts_and_annotation_read_follows_the_installed_pack(tmp_path):
    component("combined").to_disk(tmp_path)
    # Format 2 listed every part for a feature group that names none.
    change_state(tmp_path / STATE_FILE, pack=lambda files: files | {"statements": "0" * 16})
    loaded = blank_component(config="combined").from_disk(tmp_path)
    assert loaded.classifier.pack.statements == installed_pack("en").statements
