import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.pipeline import saving
from tests.helpers import CONFIGS, SECRET, blank_component, labelled_corpus, make_doc, snapshot

TEXT, PAIRS = labelled_corpus()
QUERIES = [pair[:2] for pair in PAIRS]
SOUP = "The soup was hot, not cold."


def test_it_is_found_by_entry_point_and_stays_light():
    code = """import spacy, sys
nlp = spacy.blank("en")
assert not {"sklearn", "spacy_paradigm.pipeline.component"} & set(sys.modules)
print(nlp.add_pipe("paradigm_relations").classify("cheap", "expensive").label)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "antonym\n"


def test_only_collect_changes_the_counts(english):
    english.collect([SOUP])
    english.nlp(SOUP)
    english.collect([english.nlp(SOUP), SOUP], n_process=2)
    assert english.evidence("hot", "cold").patterns == {"X , not Y": 3}


def test_collect_on_spawned_workers(english, monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda *_: spawn)
    english.collect([SOUP], n_process=2)
    assert english.evidence("hot", "cold").count == 1


def test_collect_leaves_no_word_in_the_vocabulary(english):
    english.collect(["The zorblatts sleep."])
    assert not {"zorblatts", "zorblatt"} & set(english.vocab.strings)


def test_docs_from_memory_zones(english):
    def docs():
        for text in ["The glorps or flimbers sleep."] * 2:
            with english.nlp.memory_zone():
                yield english.nlp(text)

    english.collect(docs())
    assert english.evidence("glorps", "flimbers").patterns == {"X or Y": 2}


def test_a_failed_collect_adds_nothing(english):
    english.collect([SOUP])
    with pytest.raises(ParadigmError, match="Text 3 is a NoneType"):
        english.collect([SOUP, english.nlp(SOUP), None])
    english.collect(["Nothing more."])
    assert english.evidence("hot", "cold").count == 1


def test_annotation_is_plain_data(english):
    doc = english.nlp(SOUP)
    (found,) = doc._.paradigm_relations
    assert found == {
        "x": 3,
        "y": 6,
        "x_chars": [13, 16],
        "y_chars": [22, 26],
        "label": "antonym",
        "score": found["score"],
        "pattern": "X , not Y",
        "markers": [],
    }
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert next(stored.get_docs(english.vocab)).user_data
    docs = english.nlp.pipe(["", " ", SOUP], n_process=2)
    assert [len(doc._.paradigm_relations) for doc in docs] == [0, 0, 1]
    assert "antonym" in english.render(doc, jupyter=False)


def test_annotation_counts_white_space_tokens_and_can_be_off(english):
    doc = english.nlp("The  soup was hot\nbut cold.")
    assert [
        (doc[r["x"]].text, doc[r["y"]].text, r["markers"]) for r in doc._.paradigm_relations
    ] == [("hot", "cold", ["X but Y"])]
    english.annotate = False
    assert english.nlp(SOUP)._.paradigm_relations is None


def test_annotation_finds_opposites_whose_vectors_differ(german):
    doc = german.nlp("Auf die Ebbe folgt nach ungefähr sechs langen Stunden immer die Flut.")
    found = [(doc[r["x"]].text, doc[r["y"]].text, r["label"]) for r in doc._.paradigm_relations]
    assert found == [("Ebbe", "Flut", "antonym")]


def test_a_list_of_nouns_is_bounded():
    relations = blank_component()
    nouns = "cat/NOUN ,/PUNCT dog/NOUN ,/PUNCT horse/NOUN ,/PUNCT cow/NOUN ,/PUNCT " * 500
    assert 0 < len(relations(make_doc(relations.vocab, nouns))._.paradigm_relations) <= 800


@pytest.mark.parametrize("config", ["patterns", "markers", "combined", "no_lexicon", None])
def test_every_serialisation_keeps_everything(tmp_path, workspace, config):
    relations = blank_component(config=config)
    relations.attach(shutil.copytree(workspace / "index", tmp_path / "index"), embed=True)
    relations.fit(PAIRS)
    expected = relations.classify_pairs(QUERIES)
    assert pickle.loads(pickle.dumps(relations)).classify_pairs(QUERIES) == expected
    assert (
        blank_component(config=config).from_bytes(relations.to_bytes()).classify_pairs(QUERIES)
        == expected
    )
    relations.nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "index")
    loaded = spacy.load((tmp_path / "saved").rename(tmp_path / "moved"))
    assert loaded.get_pipe("paradigm_relations").classify_pairs(QUERIES) == expected
    assert str(tmp_path) not in (tmp_path / "moved" / "config.cfg").read_text()


def test_collecting_changes_no_loaded_file_and_saving_over_it_works(tmp_path, workspace):
    folder = shutil.copytree(workspace / "pipeline", tmp_path / "pipeline")
    shutil.copytree(workspace / "index", tmp_path / "index")
    before, nlp = snapshot(folder), spacy.load(folder)
    relations = nlp.get_pipe("paradigm_relations")
    relations.collect([SOUP])
    assert snapshot(folder) == before
    expected = relations.evidence("hot", "cold")
    nlp.to_disk(folder)
    assert spacy.load(folder).get_pipe("paradigm_relations").evidence("hot", "cold") == expected
    assert expected.count == 4


def test_a_lasting_index(tmp_path, english):
    english.collect([SOUP], output=tmp_path / "index")
    english.attach(tmp_path / "index")
    english.collect([SOUP], output=tmp_path / "index")
    other = blank_component()
    other.attach(tmp_path / "index")
    assert english.evidence("hot", "cold").count == other.evidence("hot", "cold").count == 2


def test_text_counts_once_and_an_attached_index_is_never_written(tmp_path):
    first, second = blank_component(), blank_component()
    first.collect([SOUP], fast=True, output=tmp_path / "index")
    loaded = blank_component().from_bytes(first.to_bytes())
    loaded.collect(["A dog."], output=tmp_path / "index")
    assert loaded.evidence("hot", "cold").count == 1
    second.collect([SOUP], fast=True, output=tmp_path / "other")
    second.attach(tmp_path / "index")
    assert second.evidence("hot", "cold").count == 2
    with pytest.raises(ParadigmError, match="read-only"):
        second.collect([SOUP], output=tmp_path / "index")
    with pytest.raises(ParadigmError, match="not this component's own"):
        second.to_disk(tmp_path)


@pytest.mark.parametrize(
    "row",
    [None, {"x": "a", "y": "b", "label": "ANT"}, ("a", "b", float("nan")), ("a", "b", "antonim")],
)
def test_a_bad_row_is_a_users_error(row):
    with pytest.raises(ParadigmError, match="Expected|no label|'antonym' meant"):
        blank_component().fit([row], from_starter=True)


def test_limits_and_mismatches(workspace, monkeypatch):
    relations = blank_component()
    with pytest.raises(ParadigmError, match="for 'en', but the pipeline for 'de'"):
        blank_component("de").from_bytes(relations.to_bytes())
    with pytest.raises(ParadigmError, match="holds text in 'en'"):
        blank_component("de").attach(workspace / "index")
    with pytest.raises(ParadigmError, match="not fitted"):
        blank_component(config="patterns").classify("a", "b")
    relations.attach(workspace / "index", embed=True)
    assert len(pickle.dumps(relations.index)) < 1000
    monkeypatch.setattr(saving, "MAX_BYTES", 100)
    with pytest.raises(ParadigmError, match="to_disk"):
        relations.to_bytes()


def test_a_model_says_when_an_index_lacks_its_patterns(workspace, tmp_path):
    relations, other = blank_component(config="patterns"), blank_component()
    relations.attach(workspace / "index")
    relations.fit(PAIRS)
    other.collect([make_doc(other.vocab, *["a und b"] * 100)], output=tmp_path / "index")
    with pytest.warns(UserWarning, match="hardly has the patterns"):
        relations.attach(tmp_path / "index")


def test_threads_agree(workspace):
    relations = blank_component()
    relations.attach(workspace / "index")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: relations.classify(*pair), QUERIES))
    assert found == [relations.classify(*pair) for pair in QUERIES]


def test_assemble_and_package_without_the_corpus(tmp_path, workspace, monkeypatch):
    from scripts import package
    from scripts.inputs import Inputs

    paths = ["--paths.pairs", workspace / "pairs.tsv", "--paths.index", workspace / "index"]
    command = [
        sys.executable,
        "-m",
        "spacy",
        "assemble",
        CONFIGS / "combined.cfg",
        tmp_path / "training" / "en",
    ]
    subprocess.run([*command, *paths], check=True)
    assembled = spacy.load(tmp_path / "training" / "en").get_pipe("paradigm_relations")
    assert assembled.classify("hot", "cold").label == "antonym"
    assert not any(SECRET.encode() in data for data in snapshot(tmp_path / "training").values())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        package, "read_inputs", lambda: [Inputs("en", "", "", None, 0, False, [], "")]
    )
    package.main()
    shutil.unpack_archive(next(tmp_path.rglob("*.whl")), tmp_path / "wheel", "zip")
    files = snapshot(tmp_path / "wheel")
    assert any(path.name == "state.bin" for path in files)
    (metadata,) = (data for path, data in files.items() if path.name == "METADATA")
    assert b"Requires-Dist: spacy-paradigm>=" in metadata
    for planted in SECRET.lower().encode(), b"purple key":
        assert not any(planted in data.lower() for data in files.values())
