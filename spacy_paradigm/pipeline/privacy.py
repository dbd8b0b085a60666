"""Keep a corpus out of what `nlp.to_disk` and `nlp.to_bytes` write.

spaCy passes `exclude` on to no component, and saves every string that its vocabulary has seen, with
no way to delete one. So a pipeline that has held a corpus gets a wrapper around these two methods.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.strings import StringStore

from ..corpus.tag.model import tagger_of


def guard_saving(nlp: Language) -> None:
    vars(nlp).setdefault("to_disk", partial(_to_disk, nlp))
    vars(nlp).setdefault("to_bytes", partial(_to_bytes, nlp))


def _to_disk(nlp: Language, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
    with _saving(nlp, list(exclude)) as (excluded, strings):
        type(nlp).to_disk(nlp, path, exclude=excluded)
    if strings is not None:
        strings.to_disk(Path(path) / "vocab" / "strings.json")


def _to_bytes(nlp: Language, *, exclude: Iterable[str] = ()) -> bytes:
    with _saving(nlp, list(exclude)) as (excluded, strings):
        data = type(nlp).to_bytes(nlp, exclude=excluded)
    if strings is None:
        return data
    parts = srsly.msgpack_loads(data)
    vocab = srsly.msgpack_loads(parts["vocab"]) | {"strings": strings.to_bytes()}
    return srsly.msgpack_dumps(parts | {"vocab": srsly.msgpack_dumps(vocab)})


@contextmanager
def _saving(nlp: Language, exclude: list[str]) -> Iterator[tuple[list[str], StringStore | None]]:
    """What spaCy is to leave out, and the strings to save if not its own."""
    ours: list[Any] = [pipe for _, pipe in nlp.components if hasattr(pipe, "without_index")]
    with ExitStack() as stack:
        for relations in ours if "index" in exclude else ():
            stack.enter_context(relations.without_index())
        if any(r.hides_words for r in ours) and not {"vocab", "strings"} & set(exclude):
            yield [*exclude, "strings"], StringStore(sorted(_own_strings(nlp)))
        else:
            yield exclude, None


def _own_strings(nlp: Language) -> set[str]:
    """The strings that the pipeline had without any text.

    Taking away just the corpus's words would show, by their absence, which they were.
    """
    strings = nlp.vocab.strings
    kept = {strings[key] for key in nlp.vocab.vectors.key2row if key in strings}
    for _, pipe in nlp.components:
        kept.update(_leaves([getattr(pipe, name, None) for name in ("labels", "label_data")]))
    for folder in _clean_origins(nlp):
        if (path := folder / "vocab" / "strings.json").is_file():
            kept.update(srsly.read_json(path))
    return kept


def _clean_origins(nlp: Language) -> list[Path]:
    """Where the pipeline was loaded from, or if that had a corpus, its tagger's package."""
    if nlp.path and not any(nlp.path.glob("*/index/manifest.json")):
        return [nlp.path]
    name, _ = tagger_of(nlp.meta)
    if not spacy.util.is_package(name):
        return []
    folders = [path.parent for path in spacy.util.get_package_path(name).glob("*/config.cfg")]
    return [folder for folder in folders if folder != nlp.path]


def _leaves(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, Mapping):
        yield from _leaves([*node, *node.values()])
    elif isinstance(node, list | tuple | set):
        for child in node:
            yield from _leaves(child)
