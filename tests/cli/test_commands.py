import json
import shutil
import socket

import pytest
import spacy

from tests.helpers import CONFIGS, SECRET, snapshot


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))


def test_classify_writes_a_row_for_each_row(paradigm, workspace):
    result = paradigm(
        "classify", "-", "--pipeline", workspace / "pipeline", stdin="hot,cold\n=xq,zzq\nhot,cold\n"
    )
    rows = [line.split("\t")[:3] for line in result.stdout.splitlines()]
    assert rows == [
        ["x", "y", "label"],
        ["hot", "cold", "antonym"],
        ["'=xq", "zzq", "unknown"],
        rows[1],
    ]


def test_the_evidence_commands_write_their_columns(paradigm, workspace):
    def table(*arguments):
        output = paradigm(*arguments, "--index", workspace / "index").stdout
        return [line.split("\t") for line in output.splitlines()]

    assert table("concordance", "hot", "cold", "--marker", "or") == [
        ["pattern", "sentence", "source", "line"],
        ["X or Y", "It is either hot or cold.", str(workspace / "corpus.txt"), "1"],
    ]
    assert table("search", "either X or Y", "-n", 1) == [
        ["x", "y", "count", "sentence"],
        ["hot", "cold", "1", "It is either hot or cold."],
    ]
    header, *rows = table("patterns", workspace / "pairs.tsv")
    assert header[:5] == ["label", "kind", "pattern", "pairs", "total"]
    assert ["hypernym", "pattern", "X and other Y", "7", "7"] in [row[:5] for row in rows]


def test_evaluate_cross_validates_configs(paradigm, workspace, tmp_path):
    configs = [CONFIGS / f"{name}.cfg" for name in ("patterns", "markers")]
    arguments = (
        workspace / "pairs.tsv",
        "--index",
        workspace / "index",
        "--output",
        tmp_path / "a.json",
    )
    for _ in range(2):
        assert (
            "patterns"
            in paradigm("evaluate", *arguments, "--config", *configs, "--folds", 3).stdout
        )
    results = json.loads((tmp_path / "a.json").read_text())["results"]
    assert results["patterns"]["precision"] > 0.9
    assert {row["fold"] for row in results["markers"]["predictions"]} == {0, 1, 2}


def test_evaluate_says_when_pairs_were_trained_on(paradigm, workspace):
    result = paradigm("evaluate", workspace / "pairs.tsv", "--pipeline", workspace / "pipeline")
    assert "28 of these 28 pairs are training pairs" in result.stderr


def test_train_replaces_only_its_own_files_and_can_leave_out_the_corpus(
    paradigm, workspace, tmp_path
):
    output = shutil.copytree(workspace / "pipeline", tmp_path / "pipeline")
    (output / "notes.txt").write_text("mine")
    arguments = "train", workspace / "pairs.tsv", "--index", workspace / "index", "--output", output
    assert "holds the whole corpus" in paradigm(*arguments, "--with-index").stderr
    assert "corpus" not in paradigm(*arguments, "--no-index").stderr
    assert (output / "notes.txt").read_text() == "mine"
    assert not any(SECRET.lower().encode() in data.lower() for data in snapshot(output).values())
    assert spacy.load(output)("It is hot, not cold.")._.paradigm_relations[0]["label"] == "antonym"
    extended = spacy.load(output)
    extended.add_pipe("entity_ruler")
    extended.to_disk(output)
    assert "changed since" in paradigm(*arguments, code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classify pairs.tsv", "--pipeline"),
        ("classify missing.tsv --lang en", "missing.tsv"),
        ("classify pairs.tsv --lang fr", "no starter model"),
        ("classify pairs.tsv --lang nonsense", "no language"),
        ("classify pairs.tsv --pipeline index", "not a saved pipeline"),
        ("classify pairs.tsv --lang de --index index", "holds text in 'en'"),
        ("train pairs.tsv --index index --output index", "not written by train"),
        ("train pairs.tsv --index index --output new --config corpus.txt", "Error"),
        ("train pairs.tsv --index index --output new --config pattern", "one of combined, default"),
        ("train pairs.tsv --lang en --output new --with-index", "needs --index"),
        ("evaluate pairs.tsv --lang en --output corpus.txt", "not written by evaluate"),
        ("evaluate pairs.tsv --index index --folds 1", "folds"),
        ("index corpus.txt --lang en --output new --workers 0", "at least 1"),
        ("explain hot cold --lang en --pos pronoun", "NOUN"),
        ("classify pairs.tsv --lang en --encoding hex", "no text encoding"),
        ("search X --index index", "capital X and Y"),
        ("concordance hot cold --index index --marker sofa", "not in the marker list"),
        ("concordance hot cold --index index --pattern or", "capital X and Y"),
        ("patterns pairs.tsv --index index --min-pairs 0", "at least 1"),
        ("discover --lang en", "needs a corpus"),
        ("export pairs.tsv --format xml", "solr, skos, tbx or html"),
    ],
)
def test_a_users_error_is_one_line(paradigm, workspace, monkeypatch, arguments, message):
    monkeypatch.chdir(workspace)
    result = paradigm(*arguments.split(), code=1)
    assert message in result.stderr and result.stderr.count("\n") == 1 and not result.stdout
    assert not (workspace / "new").exists()


def test_related_says_that_it_found_nothing(paradigm):
    assert paradigm("related", "xqzzy", "--lang", "en").stderr == "Found no synonym of 'xqzzy'.\n"


def test_explain_counts_one_meeting_as_once(paradigm, tmp_path):
    index = tmp_path / "index"
    paradigm("index", "-", "--lang", "en", "--fast", "--output", index, stdin="It is hot or cold.")
    output = paradigm("explain", "hot", "cold", "--index", index).stdout
    assert "met once" in output and "They meet once." in output and "1 times" not in output


@pytest.mark.parametrize(("format", "warns"), [("solr", False), ("html", True)])
def test_export_warns_of_another_formats_option(paradigm, format, warns):
    result = paradigm("export", "-", "--format", format, "--narrower", stdin="dog,animal,hypernym")
    assert ("--narrower has no effect" in result.stderr) == warns
