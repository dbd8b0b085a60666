import shlex
import shutil
import subprocess
import sys

import pytest
import spacy
from weasel.util import load_project_config

from scripts.inputs import Inputs, unquoted
from scripts.resources import __main__ as rebuild
from tests.helpers import ROOT, snapshot


def test_all_runs_on_a_users_files_and_then_skips(tmp_path, workspace):
    for name in "scripts", "configs":
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    corpus = shutil.copy(workspace / "corpus.txt", tmp_path / "Ann's corpus.txt")
    command = [
        sys.executable,
        "-m",
        "spacy",
        "project",
        "run",
        "all",
        tmp_path,
        "--vars.lang",
        "en",
    ]
    command += [
        "--vars.corpus",
        corpus,
        "--vars.pairs",
        workspace / "pairs.tsv",
        "--vars.fast",
        "true",
    ]
    first, second = (subprocess.check_output(command, text=True) for _ in range(2))
    assert "Skipping" not in first and second.count("Skipping") == 5
    assert "tagged by fast" in second and "no_lexicon" in second
    assert "pairs that meet" in second
    relations = spacy.load(tmp_path / "training" / "en").get_pipe("paradigm_relations")
    assert relations.classify("hot", "cold").label == "antonym"
    draft, page = tmp_path / "drafts" / "en.tsv", tmp_path / "drafts" / "en.html"
    assert "hot" in draft.read_text("utf-8") and "hot" in page.read_text("utf-8")
    draft.write_text(reviewed := draft.read_text("utf-8").replace("hot", "scalding"), "utf-8")
    subprocess.check_output([sys.executable, "-m", "scripts.draft"], cwd=tmp_path)
    assert draft.read_text("utf-8") == reviewed and "scalding" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("posix", "path"),
    [
        (True, "/home/o'neil/my text"),
        (False, "C:/Users/O'Neil/new text"),
        (False, "text"),
    ],
)
def test_paths_reach_the_steps_as_weasel_splits_them(posix, path):
    config = load_project_config(ROOT, overrides={"vars.corpus": path, "vars.senses": path})
    scripts = {command["name"]: command["script"][0] for command in config["commands"]}
    fetch, experiment = (shlex.split(scripts[n], posix=posix) for n in ("fetch", "experiment"))
    assert list(map(unquoted, fetch[3:6])) == ["en,de", path, "default"]
    assert list(map(unquoted, experiment[3:])) == [path]


def test_the_rebuild_takes_the_arguments_that_the_workflow_gives(monkeypatch):
    config = load_project_config(ROOT, overrides={"vars.dictionaries": "my lists"})
    (step,) = (c["script"][0] for c in config["commands"] if c["name"] == "build-resources")
    monkeypatch.setattr(sys, "argv", ["resources", *shlex.split(step)[3:]])
    monkeypatch.setattr(rebuild, "read_inputs", list)
    with pytest.raises(SystemExit) as stopped:
        rebuild.run(rebuild.main)
    assert stopped.value.code == 0


def test_a_failed_rebuild_leaves_the_old_pack(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError("no corpus")

    (tmp_path / "en").mkdir()
    (tmp_path / "en" / "lexicon.bin").write_text("old")
    monkeypatch.setattr(rebuild, "DATA", tmp_path)
    monkeypatch.setattr(
        rebuild, "read_inputs", lambda: [Inputs("en", "", "", None, 0, False, [], "")]
    )
    monkeypatch.setattr(
        rebuild.lexicon, "main", lambda _, folder: (folder / "lexicon.bin").write_text("new")
    )
    monkeypatch.setattr(rebuild.words, "main", fail)
    with pytest.raises(OSError, match="no corpus"):
        rebuild.main()
    assert list(snapshot(tmp_path).values()) == [b"old"]
