"""An index stays true to files that are edited, renamed, moved, compressed and deleted."""

import gzip
import shutil
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
import srsly
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.corpus.read import inputs
from spacy_paradigm.corpus.tag import chunks
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import blank_component, sentences_of, snapshot


@pytest.fixture(autouse=True)
def one_tokenizer(monkeypatch):
    monkeypatch.setattr(chunks, "spacy", SimpleNamespace(blank=cache(spacy.blank)))


def index(output, *paths, **options):
    return index_files(paths, output, pack=installed_pack("en"), fast=True, workers=1, **options)


def text(topic):
    return f"Dog {topic} is hot.\nCat {topic} is cold.\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content.encode()) if path.suffix == ".gz" else content.encode())
    return path


def read(path):
    return (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()


def cited(output):
    return {part.source for segment in Index.open(output).segments for part in segment.parts}


def assert_mirrors(output, *paths):
    with tempfile.TemporaryDirectory() as fresh:
        index(fresh, *paths)
        assert sentences_of(output) == sentences_of(fresh)
    assert all(Path(source).exists() for source in cited(output))


class Project:
    """A folder of text and its index, side by side. Each change takes a new number and a file."""

    def __init__(self, root):
        self.root, self.name = root / "project", "text"
        for topic in "ab":
            write(self.text / f"{topic}.txt", text(topic))

    @property
    def text(self):
        return self.root / self.name

    def files(self):
        return sorted(path for path in self.text.rglob("*") if path.is_file())

    def add(self, n, file):
        write(self.text / f"{n}.txt", text(n))

    def copy(self, n, file):
        write(self.text / "copies" / f"{n}.txt", read(file))

    def edit(self, n, file):
        write(file, read(file) + text(n))

    def rewrite(self, n, file):
        write(file, text(n))

    def rename(self, n, file):
        file.rename(file.with_name(f"{n}{''.join(file.suffixes)}"))

    def swap(self, n, file):
        first, content = self.files()[0], read(file)
        write(file, read(first))
        write(first, content)

    def move(self, n, file):
        (self.text / str(n)).mkdir()
        file.rename(self.text / str(n) / file.name)

    def compress(self, n, file):
        write(file.with_suffix(".txt.gz" if file.suffix == ".txt" else ""), read(file))
        file.unlink()

    def delete(self, n, file):
        if len(self.files()) > 1:
            file.unlink()

    def move_project(self, n, file):
        self.root = self.root.rename(self.root.with_name(f"project{n}"))

    def copy_project(self, n, file):
        self.root = shutil.copytree(self.root, self.root.with_name(f"project{n}"))

    def move_text(self, n, file):
        self.name = self.text.rename(self.root / f"text{n}").name

    def index(self, n=None, file=None):
        index(self.root / "index", self.text)


def check_changes(changes):
    with tempfile.TemporaryDirectory() as root:
        project = Project(Path(root).resolve())
        project.index()
        for number, (change, choice) in enumerate(changes):
            files = project.files()
            getattr(project, change)(number, files[choice % len(files)])
        project.index()
        assert_mirrors(project.root / "index", project.text)
        assert all(Path(s).is_relative_to(project.text) for s in cited(project.root / "index"))


def changes_of(*names):
    usual = "add", "copy", "edit", "rename", "swap", "move", "compress", "index"
    return st.lists(st.tuples(st.sampled_from(usual + names), st.integers(0, 5)), max_size=10)


@settings(phases=[Phase.generate])
@given(changes_of("rewrite", "delete", "move_project"))
def test_any_changes_give_a_fresh_build(changes):
    check_changes(changes)


@settings(phases=[Phase.generate])
@given(changes_of("move_text", "move_project"))
def test_a_folder_that_moves_alone_is_known_by_its_text(changes):
    check_changes([*changes, ("move_text", 0)])


@pytest.mark.parametrize("move", ["move_text", "copy_project"])
@pytest.mark.parametrize("change", ["rewrite", "delete"])
def test_what_left_a_moved_or_copied_folder_is_dropped(move, change):
    check_changes([(move, 0), (change, 0), ("edit", 1)])


def test_an_index_that_moves_alone_keeps_its_text(tmp_path):
    for project in "ab":
        for name in "index", f"{project}1", f"{project}2", f"{project}3":
            write(tmp_path / project / "docs" / f"{name}.txt", text(project + name))
    index(tmp_path / "a" / "index", tmp_path / "a" / "docs")
    output = (tmp_path / "a" / "index").rename(tmp_path / "b" / "index")
    index(output, tmp_path / "b" / "docs")
    assert_mirrors(output, tmp_path / "a" / "docs", tmp_path / "b" / "docs")


@pytest.mark.parametrize("name", ["b.txt", "a.txt.gz", "elsewhere/c.txt"])
@pytest.mark.parametrize("added", ["", text("more")])
def test_a_file_named_outright_is_followed(tmp_path, name, added):
    index(tmp_path / "index", write(tmp_path / "a.txt", text("a")))
    (tmp_path / "a.txt").unlink()
    summary = index(tmp_path / "index", write(tmp_path / name, text("a") + added))
    assert summary.indexed == bool(added)
    assert_mirrors(tmp_path / "index", tmp_path / name)


def test_sources_that_are_not_named_stay(tmp_path):
    output = tmp_path / "index"
    for folder in "docs", "docs2", "batch":
        write(tmp_path / folder / "LICENSE", text("licence"))
        for topic in (f"{folder}-{number}" for number in range(4)):
            write(tmp_path / folder / f"{topic}.txt", "Title.\n" + text(topic))
    index(output, tmp_path / "docs2", tmp_path / "batch")
    blank_component().collect(["We collected this."], output=output, fast=True)
    before = sentences_of(output)
    shutil.rmtree(tmp_path / "batch")
    summary = index(output, tmp_path / "docs")
    assert set(before) < set(sentences_of(output))
    assert summary.removed == 0 and str(tmp_path / "batch" / "batch-1.txt") in summary.gone
    index(output, tmp_path / "docs", prune=True)
    assert_mirrors(output, tmp_path / "docs")


def test_a_missing_or_empty_folder_changes_nothing(tmp_path):
    folder, output = tmp_path / "text", tmp_path / "index"
    index(output, write(folder / "a.txt", text("a")).parent)
    before = snapshot(output)
    shutil.rmtree(folder)
    with pytest.raises(ParadigmError, match="does not exist"):
        index(output, folder)
    write(folder / "style.css", "p {}")
    with pytest.raises(ParadigmError, match="no files of text"):
        index(output, folder)
    assert snapshot(output) == before


def test_links_are_followed_once_and_leave_with_their_text(tmp_path):
    folder, output = write(tmp_path / "text" / "a.txt", text("a")).parent, tmp_path / "index"
    (folder / "loop").symlink_to(folder)
    (folder / "b.txt").symlink_to(write(tmp_path / "outside.txt", text("b")))
    assert (index(output, folder).indexed, len(sentences_of(output))) == (2, 4)
    (folder / "b.txt").unlink()
    assert index(output, folder).removed == 1
    assert_mirrors(output, folder)


def test_a_moved_index_of_format_1_knows_its_compressed_files(tmp_path, monkeypatch):
    def as_format_1(*arguments, open_source=inputs.open_source):
        source = open_source(*arguments)
        return replace(source, digest=source.compressed_digest)

    old, new = tmp_path / "old", tmp_path / "new"
    for topic in "ab":
        write(old / "text" / f"{topic}.txt.gz", text(topic))
    with monkeypatch.context() as patch:
        patch.setattr(inputs, "open_source", as_format_1)
        index(old / "index", old / "text")
    manifest = srsly.read_json(old / "index" / "manifest.json")
    del manifest["home"]
    srsly.write_json(old / "index" / "manifest.json", manifest)
    old.rename(new)
    (new / "text" / "b.txt.gz").unlink()
    assert index(new / "index", new / "text").unchanged == 1
    assert_mirrors(new / "index", new / "text")
