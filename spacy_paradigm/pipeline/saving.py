"""A component's state, pack files and corpus, as a folder or as bytes."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.scheme import format_1_versions
from ..corpus.index.segment import Segment
from ..errors import ParadigmError
from ..lang.carried import write_files
from ..lang.pack import Pack, installed_pack
from ..lang.parts import PackFile
from ..models.classifier import Classifier
from ..util.storage import State, deserialize, read_state, serialize, write_state
from .corpus import Corpus

STATE_FILE = "state.bin"
MAX_BYTES = 1_000_000_000


class Saved(NamedTuple):
    """`tagger` is the name and version of the pipeline that tags what the component collects."""

    classifier: Classifier
    corpus: Corpus
    tagger: tuple[str, str | None]


def write_folder(saved: Saved, folder: Path) -> None:
    if not (folder / STATE_FILE).exists() and (folder / "index").exists():
        raise ParadigmError(f"{folder} has an index that is not this component's own.")
    folder.mkdir(parents=True, exist_ok=True)
    saved = saved._replace(corpus=saved.corpus.embedding(folder.resolve() / "index"))
    state = _state(saved, folder.resolve())
    write_files(saved.classifier.pack, state["pack"], folder / "pack")
    write_state(folder / STATE_FILE, state)
    saved.corpus.embedded.save(folder / "index")


def read_folder(blank: Classifier, folder: Path, with_corpus: bool) -> Saved:
    state = read_state(folder / STATE_FILE)
    classifier = blank.with_state(
        state,
        installed_pack(blank.lang),
        lambda name: PackFile(folder / "pack" / Pack.PARTS[name].file),
    )
    embedded = Index.open(folder / "index") if with_corpus else None
    return _restore(state, classifier, embedded, folder.resolve())


def write_bytes(saved: Saved) -> bytes:
    """Bytes are in no folder, so their references start from the working directory."""
    index, files = saved.corpus.embedded, saved.classifier.pack.files
    if index.n_bytes > MAX_BYTES:
        raise ParadigmError(
            f"The index has {index.n_bytes:,} bytes, too many to hold in memory. "
            "Use to_disk, or call drop_index first."
        )
    state = _state(saved, Path.cwd())
    state["tagger"], state["versions"] = index.tagger, index.versions
    state["segments"] = [(s.path.name, np.frombuffer(s.buffer, np.uint8)) for s in index.portable()]
    carried = [name for name, digest in state["pack"].items() if digest]
    state["files"] = {name: np.frombuffer(files[name].buffer, np.uint8) for name in carried}
    return b"".join(serialize(state))


def read_bytes(blank: Classifier, data: bytes, with_corpus: bool) -> Saved:
    state = deserialize(data, "The saved component")
    classifier = blank.with_state(
        state,
        installed_pack(blank.lang),
        lambda name: PackFile(Path(Pack.PARTS[name].file), state["files"][name].data),
    )
    segments = [Segment(Path(Path(name).name), buffer=a.data) for name, a in state["segments"]]
    versions = state.get("versions", format_1_versions(state["lang"], state["tagger"]))
    embedded = Index(state["lang"], state["tagger"], segments, versions)
    return _restore(state, classifier, embedded if with_corpus else None, Path.cwd())


def _state(saved: Saved, base: Path) -> State:
    name, version = saved.tagger
    state: State = {
        "scheme": name,
        "scheme_version": version,
        "indexes": saved.corpus.references(base),
    }
    return saved.classifier.get_state() | state


def _restore(state: State, classifier: Classifier, embedded: Index | None, base: Path) -> Saved:
    corpus = Corpus(classifier.lang)
    if embedded is not None:
        corpus = Corpus.restore(embedded, state.get("indexes", []), base)
    return Saved(classifier, corpus, (state["scheme"], state.get("scheme_version")))
