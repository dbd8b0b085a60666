import os
import subprocess
import sys

from spacy_paradigm.util.scratch import Scratch
from spacy_paradigm.util.storage import replacing_folder

KILLED = """import os, pathlib
from spacy_paradigm.util.storage import replacing_folder
with replacing_folder(pathlib.Path("pipeline")) as folder:
    (folder / "text").write_text("private")
    os._exit(1)
"""


def test_the_next_run_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    (tmp_path / ".mine.partial").mkdir()
    with Scratch(beside=tmp_path / "running") as running:
        subprocess.run([sys.executable, "-c", KILLED], cwd=tmp_path)
        assert list(tmp_path.rglob("text"))
        with replacing_folder(tmp_path / "other"):
            pass
        assert running.exists()
    assert {path.name for path in tmp_path.iterdir()} == {".mine.partial", "other"}


def test_a_killed_index_of_standard_input_is_cleared_by_the_next(tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "spacy", "paradigm", "index", "-", "--lang", "en", "--fast"]
    command += ["--output", tmp_path / "index"]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env) as process:
        # This is more than a pipe holds, so it returns only once the copy has begun.
        process.stdin.write(b"A private line.\n" * 100_000)
        process.stdin.flush()
        process.kill()
    assert any(b"private" in path.read_bytes() for path in scratch.glob(".*/*"))
    subprocess.run(command, input=b"A dog.", env=env, check=True)
    assert not list(scratch.iterdir())
