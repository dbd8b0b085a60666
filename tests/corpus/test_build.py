"""Appending, resuming and failing, with real processes."""

import multiprocessing
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from spacy_paradigm.corpus import build
from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index, writer
from spacy_paradigm.corpus.index.manifest import Manifest
from spacy_paradigm.corpus.index.scheme import Scheme
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import labelled_corpus, sentences_of, snapshot

SMALL_TASKS = """
import sys
from spacy_paradigm.corpus import build
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.lang.pack import installed_pack
sources.PIECE_CHARS = build.QUICK_TASK_CHARS = 2000
build.index_files([sys.argv[1]], sys.argv[2], pack=installed_pack("en"), fast=True, workers=2)
"""


def write_text(path, lines, seed=0):
    path.write_text(
        "\n".join(random.Random(seed).choices(labelled_corpus()[0].split("\n"), k=lines))
    )
    return path


def build_fast(path, output, workers=1, **settings):
    return index_files(
        [path], output, pack=installed_pack("en"), fast=True, workers=workers, **settings
    )


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(sources, "PIECE_CHARS", 2000)
    monkeypatch.setattr(build, "QUICK_TASK_CHARS", 2000)
    monkeypatch.setattr(build, "MODEL_TASK_CHARS", 2000)


@pytest.fixture
def big(tmp_path):
    """A file of many tasks, and what its index must hold."""
    build_fast(write_text(tmp_path / "big.txt", 4000), tmp_path / "expected")
    return tmp_path / "big.txt", sentences_of(tmp_path / "expected")


def wait_for_segments(folder):
    deadline = time.monotonic() + 60
    while not (folder / "manifest.json").exists() or len(Manifest.read(folder).pending) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_workers_and_segment_sizes_change_nothing(tmp_path, big, monkeypatch):
    monkeypatch.setattr(writer, "SEGMENT_TOKENS", 8000)
    build_fast(big[0], tmp_path / "index", workers=2)
    assert len(Index.open(tmp_path / "index").segments) > 3
    assert sentences_of(tmp_path / "index") == big[1]


def test_the_model_gives_the_same_on_spawned_workers(tmp_path, monkeypatch):
    path = write_text(tmp_path / "a.txt", 150)
    index_files([path], tmp_path / "one", pack=installed_pack("en"), workers=1)
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda *_: spawn)
    index_files([path], tmp_path / "two", pack=installed_pack("en"), workers=2)
    assert sentences_of(tmp_path / "two") == sentences_of(tmp_path / "one")


def test_a_file_counts_once_and_a_changed_one_is_replaced(tmp_path):
    (tmp_path / "text").mkdir()
    for seed, name in enumerate("ab"):
        write_text(tmp_path / "text" / name, 100, seed)
    build_fast(tmp_path / "text", tmp_path / "index")
    before = snapshot(tmp_path / "index")
    assert build_fast(tmp_path / "text", tmp_path / "index").unchanged == 2
    assert snapshot(tmp_path / "index") == before
    build_fast(write_text(tmp_path / "text" / "a", 30, seed=5), tmp_path / "index")
    build_fast(tmp_path / "text", tmp_path / "fresh")
    assert sentences_of(tmp_path / "index") == sentences_of(tmp_path / "fresh")


def test_changing_one_of_two_equal_files_keeps_the_other(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("It is hot.")
    index_files(
        [tmp_path / "a", tmp_path / "b"], tmp_path / "index", pack=installed_pack("en"), fast=True
    )
    for name, expected in ("b", 2), ("a", 1):
        (tmp_path / name).write_text("It is cold.")
        index_files([tmp_path / name], tmp_path / "index", pack=installed_pack("en"), fast=True)
        assert len(sentences_of(tmp_path / "index")) == expected


def test_a_killed_build_keeps_the_earlier_index_and_goes_on(tmp_path, big):
    output, final = tmp_path / "index", big[0].read_text()
    build_fast(write_text(big[0], 10, seed=3), output)
    earlier = sentences_of(output)
    big[0].write_text(final)
    process = subprocess.Popen([sys.executable, "-c", SMALL_TASKS, big[0], output])
    wait_for_segments(output)
    process.kill()
    process.wait()
    assert sentences_of(output) == earlier
    finished = Manifest.read(output).pending[0]
    written, reused = (output / finished).stat().st_ino, []
    build_fast(
        big[0],
        output,
        progress=lambda *_: reused or reused.append((output / finished).stat().st_ino),
    )
    assert reused == [written]
    assert sentences_of(output) == big[1]


def test_a_killed_worker_is_replaced(tmp_path, big):
    killed = []

    def kill_once(done, total):
        if not killed:
            killed.append(multiprocessing.active_children()[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    build_fast(big[0], tmp_path / "index", workers=2, progress=kill_once)
    assert killed and sentences_of(tmp_path / "index") == big[1]


def test_a_cluster_survives_a_killed_worker(tmp_path, big):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())

        def kill_midway():
            wait_for_segments(tmp_path / "index")
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill_midway)
        killer.start()
        build_fast(big[0], tmp_path / "index", scheduler=cluster.scheduler_address)
        killer.join()
        assert victim not in client.run(os.getpid).values()
    assert sentences_of(tmp_path / "index") == big[1]


def test_a_write_that_fails_for_space_loses_nothing(tmp_path, big):
    output = tmp_path / "index"
    build_fast(write_text(tmp_path / "first.txt", 10), output)
    earlier, limits = sentences_of(output), resource.getrlimit(resource.RLIMIT_FSIZE)
    code = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, {limits[1]}))"
    result = subprocess.run(
        [sys.executable, "-B", "-c", code + SMALL_TASKS, big[0], output], capture_output=True
    )
    assert b"File too large" in result.stderr
    assert sentences_of(output) == earlier


def test_a_second_writer_is_refused(tmp_path):
    path = write_text(tmp_path / "a.txt", 10)
    with (
        writer.writing(tmp_path / "index", Scheme("en", "fast", {})),
        pytest.raises(ParadigmError, match="Another process"),
    ):
        build_fast(path, tmp_path / "index")


def test_foreign_folders_and_other_schemes_are_refused(tmp_path):
    path = write_text(tmp_path / "a.txt", 10)
    with pytest.raises(ParadigmError, match="is not an index"):
        build_fast(path, tmp_path)
    build_fast(path, tmp_path / "index")
    with pytest.raises(ParadigmError, match="tagged by 'fast'"):
        index_files([path], tmp_path / "index", pack=installed_pack("en"))
    with pytest.raises(ParadigmError, match="python -m spacy download en_core_web_trf"):
        index_files([path], tmp_path / "other", pack=installed_pack("en"), model="en_core_web_trf")


def test_a_token_takes_at_most_ten_bytes(tmp_path, big):
    index = Index.open(tmp_path / "expected")
    assert index.n_bytes / index.n_tokens <= 10


def damage_arrays(path):
    data = path.read_bytes()
    path.write_bytes(data[:-200] + bytes(byte ^ 1 for byte in data[-200:]))


@pytest.mark.parametrize("damage", [damage_arrays, Path.unlink, lambda path: path.write_text("x")])
def test_indexing_again_repairs_a_damaged_segment(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(writer, "SEGMENT_TOKENS", 8000)
    folder, other = tmp_path / "index", tmp_path / "other.txt"
    big = write_text(tmp_path / "big.txt", 4000)
    other.write_text("A dog is an animal.")
    settings = {"pack": installed_pack("en"), "fast": True, "workers": 1}
    index_files([big, other], folder, **settings)
    expected, segments = sentences_of(folder), Index.open(folder).segments
    assert len(segments) > 2
    damage(segments[1].path)
    with pytest.raises(ParadigmError, match=f"also name the files .*{big.name}"):
        index_files([other], folder, **settings)
    with pytest.warns(UserWarning, match="Rebuilding 1 damaged"):
        index_files([big, other], folder, **settings)
    assert sentences_of(folder) == expected


def test_a_file_name_need_not_be_utf8(tmp_path):
    path = tmp_path / "caf\udce9.txt"
    try:
        path.write_text("A dog.")
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    for unchanged in 0, 1:
        summary = index_files([path], tmp_path / "index", pack=installed_pack("en"), fast=True)
        assert summary.unchanged == unchanged
