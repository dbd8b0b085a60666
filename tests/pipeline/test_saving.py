import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
import srsly

from spacy_paradigm.errors import ParadigmError, ParadigmWarning
from spacy_paradigm.pipeline import output
from tests.helpers import SECRET, blank_component, labelled_corpus, snapshot

TEXT, PAIRS = labelled_corpus()
SOUP = "The soup was hot, not cold."


def load(folder):
    return spacy.load(folder).get_pipe("paradigm_relations")


def holds(folder, text=SECRET):
    return any(str(text).lower().encode() in data.lower() for data in snapshot(folder).values())


@pytest.fixture
def train(paradigm, workspace, tmp_path):
    """Train a pattern model in a folder of its own, beside a copy of the index."""
    index = shutil.copytree(workspace / "index", tmp_path / "project" / "index")

    def run(*options, code=0):
        paths = "--index", index, "--output", index.parent / "pipeline"
        config = "--config", "patterns"
        return paradigm("train", workspace / "pairs.tsv", *paths, *config, *options, code=code)

    return run


def test_train_saves_only_a_relative_reference(train, tmp_path):
    train()
    moved = (tmp_path / "project").rename(tmp_path / "moved")
    assert not holds(moved / "pipeline") and not holds(moved / "pipeline", tmp_path)
    assert load(moved / "pipeline").classify("hot", "cold").label == "antonym"
    (moved / "index").rename(moved / "elsewhere")
    relations = load(moved / "pipeline")
    with pytest.raises(ParadigmError, match="the index is not at"):
        relations.classify("hot", "cold")
    relations.attach(moved / "elsewhere")
    assert relations.classify("hot", "cold").label == "antonym"


def test_the_default_model_says_once_that_its_index_is_missing(workspace, tmp_path, paradigm):
    folder = shutil.copytree(workspace / "pipeline", tmp_path / "pipeline")
    with pytest.warns(ParadigmWarning, match="answers without it") as caught:
        relations = load(folder)
        assert [relations.classify("hot", "cold").label for _ in "12"] == ["antonym"] * 2
    assert len(caught) == 1
    named = paradigm("explain", "hot", "cold", "--pipeline", folder, "--index", workspace / "index")
    assert not named.stderr
    relations.nlp.to_disk(folder)
    shutil.copytree(workspace / "index", tmp_path / "index")
    assert load(folder).evidence("hot", "cold").count == 3


def test_with_index_embeds_the_text_but_no_path(train, workspace, tmp_path, paradigm):
    train("--with-index")
    folder = tmp_path / "project" / "pipeline"
    shutil.rmtree(tmp_path / "project" / "index")
    assert holds(folder) and not holds(folder, workspace) and not holds(folder, tmp_path)
    assert load(folder).explain("hot", "cold").sentences[0].source == "corpus.txt"
    inside = "--index", folder / "paradigm_relations" / "index", "--output", folder
    assert "would delete" in paradigm("train", workspace / "pairs.tsv", *inside, code=1).stderr


def test_only_text_without_another_home_is_saved(tmp_path):
    relations = blank_component()
    relations.collect([TEXT], fast=True, output=tmp_path / "index")
    relations.collect([SOUP])
    relations.nlp.to_disk(tmp_path / "saved")
    assert not holds(tmp_path / "saved") and SECRET.encode() not in relations.nlp.to_bytes()
    loaded = load(tmp_path / "saved")
    assert loaded.evidence("hot", "cold").count == 4
    loaded.collect([SOUP], output=tmp_path / "index")
    assert loaded.evidence("hot", "cold").count == 5


def test_saving_over_an_attached_index_keeps_its_text(tmp_path):
    first, second = blank_component(), blank_component()
    first.collect([SOUP], fast=True)
    first.to_disk(tmp_path)
    second.attach(tmp_path / "index")
    second.to_disk(tmp_path)
    assert blank_component().from_disk(tmp_path).evidence("hot", "cold").count == 1


@pytest.mark.parametrize("reloaded", [False, True])
def test_no_word_of_a_dropped_or_excluded_corpus_is_saved(tmp_path, reloaded):
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "parser"])
    nlp.enable_pipe("senter")
    before, docs = set(nlp.vocab.strings), [nlp(TEXT)]
    nlp.add_pipe("paradigm_relations").collect(docs)
    nlp.to_disk(tmp_path)
    assert holds(tmp_path)
    if reloaded:
        nlp = spacy.load(tmp_path)
        nlp(TEXT)
    relations = nlp.get_pipe("paradigm_relations")
    assert SECRET.encode() not in relations.to_bytes(exclude=["index"])
    for exclude in ["index"], []:
        nlp.to_disk(tmp_path, exclude=exclude)
        data = nlp.to_bytes(exclude=exclude)
        assert not holds(tmp_path) and SECRET.lower().encode() not in data.lower()
        assert bool(relations.index.n_tokens) == bool(exclude)
        relations.drop_index()
    saved = set(srsly.read_json(tmp_path / "vocab" / "strings.json"))
    assert len(before - saved) < 100 and not (saved - before) & set(TEXT.split())
    assert spacy.load(tmp_path).from_bytes(data)(SOUP)._.paradigm_relations[0]["label"] == "antonym"
    assert pickle.loads(pickle.dumps(nlp))(SOUP)._.paradigm_relations


def test_a_trained_pipeline_has_its_own_metadata_and_its_taggers_lemmas(workspace):
    relations = load(workspace / "pipeline")
    meta = relations.nlp.meta
    assert (meta["name"], meta["author"], meta.get("performance", {})) == (
        "paradigm",
        "",
        {},
    )
    assert any(requirement.startswith("spacy-paradigm>=") for requirement in meta["requirements"])
    relations.collect([SOUP])
    assert relations.index.tagger == "en_core_web_sm"


@pytest.mark.parametrize("format_1", [False, True])
def test_train_keeps_a_changed_component(train, tmp_path, format_1):
    def retrain(code):
        if format_1:
            (folder / output.RECEIPT).write_text(output._format_1_receipt(folder))
        return train(code=code)

    train()
    folder = tmp_path / "project" / "pipeline"
    retrain(0)
    ruler = spacy.load(folder).get_pipe("attribute_ruler")
    ruler.add([[{"ORTH": "mice"}]], {"LEMMA": "mouse"})
    ruler.to_disk(folder / "attribute_ruler")
    patterns = (folder / "attribute_ruler" / "patterns").read_bytes()
    assert "attribute_ruler" in retrain(1).stderr
    assert (folder / "attribute_ruler" / "patterns").read_bytes() == patterns


@pytest.mark.parametrize("lasting", [False, True])
def test_a_pickle_outlives_later_collecting(tmp_path, lasting):
    relations, folder = blank_component(), tmp_path / "index" if lasting else None
    relations.collect([SOUP], fast=True, output=folder)
    data, path = pickle.dumps(relations), relations.index.segments[0].path
    relations.collect([SOUP, SOUP], output=folder)
    relations.drop_index()
    assert not path.exists()
    assert pickle.loads(data).evidence("hot", "cold").count == 1


def test_spawned_workers_read_an_attached_index_that_has_changed(tmp_path):
    script = f"""import multiprocessing, pathlib, spacy
from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.lang.pack import installed_pack

def write(text):
    pathlib.Path("a.txt").write_text(text)
    index_files(["a.txt"], "index", pack=installed_pack("en"), fast=True)

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    write("{SOUP}")
    nlp = spacy.blank("en")
    nlp.add_pipe("paradigm_relations", config={{"annotate": False}}).attach("index")
    write("Something else.")
    print(len(list(nlp.pipe(["a", "b"], n_process=2))))
"""
    (tmp_path / "run.py").write_text(script)
    assert subprocess.check_output([sys.executable, "run.py"], cwd=tmp_path, timeout=100) == b"2\n"
