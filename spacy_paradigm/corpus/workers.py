"""What one worker does: turn pieces of text into a segment, here or on a cluster."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import ForeignText, ParadigmError, require
from ..lang.pack import Pack
from ..lang.rules import finish
from ..lang.tokens import Paragraph, Tokens
from ..util.forks import start_worker
from ..util.garbage import collection_paused
from .index.segment import Part, Text, write_segment
from .index.writer import merge_segments
from .read.docs import read_docbin
from .read.documents import DOCUMENT_FORMATS, in_language, read_cell, read_document
from .read.documents.identifiers import tag_with_identifiers
from .read.formats import check_language, paragraphs_of, split_paragraphs
from .read.sources import Piece, Source
from .read.tables import TABLE_FORMATS
from .read.tagged.conllu import read_conllu
from .read.tagged.vertical import read_vertical
from .tag.fast import FastTagger
from .tag.model import ModelTagger

FOREIGN_PARAGRAPHS = "paragraphs in another language"

# A pipeline's vocabulary only grows, so a loaded one is replaced at this many strings.
MAX_STRINGS = 700_000
_local = threading.local()


@dataclass(frozen=True)
class Tagger:
    """Names a tagger, so that each worker loads it once.

    `model` is a pipeline's name or path, "fast", or None for the one that the pool was given.
    """

    pack: Pack
    model: str | None

    @property
    def lang(self) -> str:
        return self.pack.lang

    @property
    def _name(self) -> tuple:
        return self.lang, self.model, self.pack.digests

    def __call__(self, paragraphs: Sequence[Paragraph]) -> Tokens:
        if self.model is None:
            return _local.given(paragraphs)
        name, loaded = getattr(_local, "loaded", (None, None))
        grown = isinstance(loaded, ModelTagger) and len(loaded.vocab.strings) > MAX_STRINGS
        if loaded is None or name != self._name or grown:
            fast = self.model == FastTagger.scheme
            loaded = FastTagger(self.pack) if fast else ModelTagger.load(self.model, self.pack)
            _local.loaded = self._name, loaded
        return loaded(paragraphs)


@dataclass
class Written:
    """A segment's name, what had to be cut, and why documents were left out, by their hash."""

    name: str
    cuts: Counter[str] = field(default_factory=Counter)
    refused: dict[str, ParadigmError] = field(default_factory=dict)


def index_pieces(pieces: list[Piece], tagger: Tagger, folder: Path) -> Written:
    """Write one segment."""
    texts, cuts, refused = [], Counter[str](), {}
    with threadpool_limits(1):
        # A run is consecutive pieces of one source.
        for _, group in groupby(enumerate(pieces), lambda p: (p[1].source, p[1].number - p[0])):
            run = [piece for _, piece in group]
            source = run[0].source
            part = Part(source.name, source.digest, run[0].number, run[-1].number, 0)
            try:
                tokens = read_tokens(run, tagger)
            except ParadigmError as error:
                if not _may_be_skipped(source, error):
                    raise
                # Without a hash, the part is not published, and the next run tries the file again.
                refused[source.digest] = error.with_traceback(None)
                tokens, part = tagger([]), part._replace(digest="")
            finish(tokens, tagger.lang)
            texts.append(Text.of(tokens, part))
            cuts += tokens.cuts
    return Written(write_segment(texts, folder), cuts, refused)


def forget_words() -> None:
    """Make room for a merge, which with a fast tagger's words would set the peak of memory."""
    _, loaded = getattr(_local, "loaded", (None, None))
    if isinstance(loaded, FastTagger):
        loaded.forget()


def merge_pending(folder: Path, wanted: list[tuple[str, list[bool]]]) -> str:
    forget_words()
    return merge_segments(folder, wanted)


def _may_be_skipped(source: Source, error: ParadigmError) -> bool:
    """In a folder, a document is skipped for a fault that no option mends."""
    if not source.in_folder or source.format not in DOCUMENT_FORMATS:
        return False
    return isinstance(error, ForeignText) or source.format in ("pdf", "docx")


def read_tokens(run: list[Piece], tagger: Tagger) -> Tokens:
    first, source = run[0], run[0].source
    if source.format == "tokens":
        return first.content
    if source.format == "docbin":
        tokens = read_docbin(first.content, tagger.pack)
        check_language([tokens.forms[row] for row in tokens.ids[:5000]], tagger.lang, source.name)
        return tokens
    if source.format in ("conllu", "vertical"):
        text = "".join(piece.content for piece in run)
        if source.layout:
            return read_vertical(text, first.first_line, source.name, tagger.lang, source.layout)
        return read_conllu(text, first.first_line, source.name, tagger.lang)
    if source.format in DOCUMENT_FORMATS:
        return _tag_document(first.content, source, tagger)
    return tagger(_paragraphs(run, source))


@collection_paused()
def _paragraphs(run: list[Piece], source: Source) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for piece in run:
        if source.format == "strings":
            for line, text in enumerate(piece.content, piece.first_line):
                paragraphs += paragraphs_of(text, line)
        elif source.format in TABLE_FORMATS:
            for line, text in piece.content:
                paragraphs += read_cell(text, line, source.name)
        else:
            paragraphs += split_paragraphs(
                piece.content, source.format, piece.first_line, source.name, source.text_field
            )
    return paragraphs


def _tag_document(data: bytes, source: Source, tagger: Tagger) -> Tokens:
    paragraphs = list(read_document(data, source.format, source.name, source.encoding))
    own = in_language(paragraphs, tagger.lang, source.name)
    tokens = tag_with_identifiers(own, tagger)
    tokens.cuts[FOREIGN_PARAGRAPHS] += len(paragraphs) - len(own)
    return tokens


class _InProcess(Executor):
    def submit(self, function: Callable, /, *args: Any, **kwargs: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*args, **kwargs))
        return future


@contextmanager
def open_pool(
    workers: int, scheduler: str | None = None, given: ModelTagger | None = None
) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """An executor, and a function that tells how many tasks it can run at once."""
    if scheduler:
        with require("distributed", "cluster").Client(scheduler, timeout=10) as client:
            yield client.get_executor(pure=False), lambda: sum(client.nthreads().values()) or 1
    elif workers == 1:
        _local.given = given
        try:
            yield _InProcess(), lambda: 0
        finally:
            vars(_local).clear()
    else:
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(given,))
        try:
            yield pool, lambda: workers
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(given: ModelTagger | None) -> None:
    _local.given = given
    start_worker()
