import shutil
import subprocess
import sys

import spacy

from tests.helpers import ROOT


def test_all_runs_on_a_users_files_and_then_skips(tmp_path, workspace):
    for name in "scripts", "configs":
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    corpus = shutil.copy(workspace / "corpus.txt", tmp_path / "my corpus.txt")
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
    assert "Skipping" not in first and second.count("Skipping") == 4
    assert "tagged by fast" in second and "no_lexicon" in second
    relations = spacy.load(tmp_path / "training" / "en").get_pipe("paradigm_relations")
    assert relations.classify("hot", "cold").label == "antonym"
