"""Build an index from files or from texts in memory."""

import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from spacy.tokens import Doc

from ..errors import ForeignText, ParadigmError, warn
from ..lang.pack import Pack
from ..util.cores import available_cores
from ..util.installed import read_meta
from ..util.scratch import Scratch
from .index.manifest import versions_in
from .index.scheme import Scheme, tagging_pack
from .index.writer import IndexWriter, writing
from .mirror import Mirror
from .moves import Files
from .read.docs import read_docs
from .read.formats import TAGGED_FORMATS, check_language
from .read.inputs import open_inputs
from .read.sources import Piece, ReadOptions, Source, read_pieces
from .tag.fast import FastTagger
from .tag.model import DEFAULT_MODELS, ModelTagger, tagger_of
from .workers import (
    FOREIGN_PARAGRAPHS,
    Tagger,
    Written,
    forget_words,
    index_pieces,
    merge_pending,
    open_pool,
)

# Characters in a task: a few seconds of work, which is also what a kill can lose.
MODEL_TASK_CHARS = 450_000
QUICK_TASK_CHARS = 12_000_000
DOC_TASK_TOKENS = 1_000_000
ATTEMPTS = 3
# With more of its files in other languages, a folder is refused. Short ones never count as such.
MAX_FOREIGN_SHARE = 0.75

Progress = Callable[[int, int], None]


@dataclass
class Summary:
    """What a run did, in files.

    `unchanged`: the index already had their content. `removed`: it has theirs no more.
    `skipped`: those without prose, by kind. `refused`: why each unreadable one was left out.
    `gone`: those that the run did not name and that no longer exist.
    """

    indexed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    refused: dict[str, ParadigmError] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    took_docs: bool = False
    cuts: Counter[str] = field(default_factory=Counter)

    def describe_cuts(self) -> str:
        return " ".join(
            f"{what.capitalize()} {'left out' if what == FOREIGN_PARAGRAPHS else 'cut'}: {count:,}."
            for what, count in sorted(self.cuts.items())
        )


def index_files(
    paths: Sequence[str | Path],
    output: str | Path,
    *,
    pack: Pack,
    model: str | None = None,
    fast: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    options: ReadOptions | None = None,
    prune: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Add files, folders or standard input ("-") to the index in `output`.

    A file that the index has is skipped, and a changed one replaces its earlier text. A folder
    is mirrored: the text of files that have left it is dropped. With `prune`, so is the text of
    all other sources. `progress` is given bytes done and bytes in all.
    """
    lang, workers = pack.lang, _count_workers(workers)
    with Scratch() as spool:
        inputs = open_inputs(paths, Path(output), spool, lang, options or ReadOptions())
        pack = tagging_pack(pack, versions_in(Path(output)))
        tagger, scheme = _choose_tagger(inputs.sources, pack, model, fast)
        with writing(Path(output), scheme) as writer:
            mirror = Mirror(writer, inputs.sources, inputs.folders, prune)
            sources = mirror.sources
            present = _whole_sources(writer, mirror.given, mirror.files)
            new = list({s.digest: s for s in sources if s.digest not in present}.values())
            summary = Summary(len(new), len(sources) - len(new), skipped=inputs.skipped)
            total = sum(source.path.stat().st_size for source in new if source.path)
            size = MODEL_TASK_CHARS
            if fast or sources[0].format in TAGGED_FORMATS:
                size = min(QUICK_TASK_CHARS, max(4 * size, total // workers))
            if total < size / 8:
                workers = 1

            def report(done: int) -> None:
                if progress:
                    progress(done, total)

            for attempt in range(1, ATTEMPTS + 1):
                try:
                    with open_pool(workers, scheduler) as (executor, capacity):
                        tasks = _group(_missing_pieces(new, writer, report), size)
                        _run(tasks, tagger, writer, executor, capacity, summary, report)
                        _check_yield(sources, summary, writer)
                        mirror.commit(executor, present, summary.refused)
                    break
                except BrokenExecutor:
                    if attempt == ATTEMPTS:
                        raise ParadigmError(
                            "Workers keep dying, perhaps for lack of memory. Finished segments are "
                            "kept: run the command again with fewer --workers."
                        ) from None
    summary.indexed -= len(summary.refused)
    summary.refused |= inputs.refused
    summary.removed, summary.gone = mirror.removed(), list(mirror.gone())
    return summary


def index_texts(
    texts: Iterable[str | Doc],
    output: Path,
    *,
    pack: Pack,
    scheme: Scheme,
    tagger: ModelTagger | None,
    workers: int = 1,
    name: str = "texts",
) -> Summary:
    """Add strings or tagged Docs to an index. Without a tagger, strings are tagged fast."""
    summary, digest = Summary(indexed=1), uuid.uuid4().hex
    size = MODEL_TASK_CHARS if tagger else QUICK_TASK_CHARS
    named = Tagger(pack, None if tagger else FastTagger.scheme)
    with (
        writing(output, scheme) as writer,
        open_pool(_count_workers(workers), given=tagger) as (executor, capacity),
    ):
        tasks = ([piece] for piece in _text_pieces(texts, name, digest, pack, size, bool(tagger)))
        _run(tasks, named, writer, executor, capacity, summary, lambda done: None)
        writer.commit(executor, lambda old: True, lambda part: part.digest == digest)
    return summary


def _count_workers(workers: int | None) -> int:
    if workers in (None, -1):
        return available_cores()
    if not isinstance(workers, int) or workers < 1:
        raise ParadigmError(f"The number of workers must be at least 1, not {workers!r}.")
    return workers


def _choose_tagger(
    sources: list[Source], pack: Pack, model: str | None, fast: bool
) -> tuple[Tagger, Scheme]:
    """The tagger, and the scheme of its lemmas."""
    lang, digests = pack.lang, pack.digests
    if fast and model:
        raise ParadigmError("--fast uses no model. Give only one of --fast and --model.")
    tagged = [source for source in sources if source.format in TAGGED_FORMATS]
    if tagged and not model:
        if odd := next((s for s in sources if s.format != tagged[0].format), None):
            raise ParadigmError(
                f"{tagged[0].name} is already tagged ({tagged[0].format}) and {odd.name} is "
                f"{odd.format}, so their lemmas would not match. Index them separately."
            )
        return Tagger(pack, None), Scheme.of(lang, tagged[0].format, digests)
    if fast:
        return Tagger(pack, FastTagger.scheme), Scheme.of(lang, FastTagger.scheme, digests)
    model = model or DEFAULT_MODELS.get(lang)
    if model is None:
        raise ParadigmError(f"There is no default pipeline for '{lang}'. Name one with --model.")
    meta = read_meta(model)
    if meta["lang"] != lang:
        raise ParadigmError(f"The pipeline '{model}' is for '{meta['lang']}', not '{lang}'.")
    name = str(Path(model).resolve()) if Path(model).exists() else model
    tagger, version = tagger_of(meta)
    return Tagger(pack, name), Scheme.of(lang, tagger, digests, version)


def _whole_sources(writer: IndexWriter, given: Files, files: Files) -> set[str]:
    """The hashes of the sources that the index has in full, and not in a damaged segment."""
    lost = writer.check_segments()
    # Collected text is in no file, so nobody can give it again.
    missing = {digest for _, digest in lost}.difference(given.values())
    if needed := {name for name, digest in files.items() if digest in missing}:
        raise ParadigmError(
            f"{writer.folder} has a damaged segment. To repair it, also name the files that it may "
            f"have held ({len(needed)}, such as {min(needed)}), or index into a new folder."
        )
    if writer.damaged:
        warn(
            f"Rebuilding {len(writer.damaged)} damaged segments from the files. "
            "Text that was added to them with collect has to be collected again."
        )
    return {part.digest for part in writer.parts(writer.published)} - {d for _, d in lost}


def _check_yield(sources: list[Source], summary: Summary, writer: IndexWriter) -> None:
    """Change nothing if the workers could read next to nothing."""
    errors = [summary.refused[s.digest] for s in sources if s.digest in summary.refused]
    foreign = [error for error in errors if isinstance(error, ForeignText)]
    if len(errors) == len(sources) or len(foreign) > MAX_FOREIGN_SHARE * len(sources):
        writer.abandon()
        raise ParadigmError(
            f"{len(errors)} of {len(sources)} files cannot be indexed. {(foreign or errors)[0]}"
        )


def _missing_pieces(
    sources: list[Source], writer: IndexWriter, report: Callable[[int], None]
) -> Iterator[Piece]:
    parts = writer.parts(writer.manifest.pending + writer.published)
    done = {(part.digest, n) for part in parts for n in range(part.first, part.last + 1)}
    for source in sources:
        for piece in read_pieces(source):
            if (source.digest, piece.number) in done:
                report(piece.progress)
            else:
                yield piece


def _group(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    task, chars = [], 0
    for piece in pieces:
        task.append(piece)
        chars += piece.chars
        if chars >= size:
            yield task
            task, chars = [], 0
    if task:
        yield task


def _text_pieces(
    texts: Iterable[str | Doc], name: str, digest: str, pack: Pack, size: int, takes_docs: bool
) -> Iterator[Piece]:
    block = filled = 0

    def block_of(item: tuple[int, str | Doc]) -> tuple[int, bool]:
        nonlocal block, filled
        number, text = item
        if not isinstance(text, str | Doc):
            raise ParadigmError(f"Text {number} is a {type(text).__name__}, not a string or Doc.")
        if isinstance(text, Doc) and not takes_docs:
            raise ParadigmError("Fast tagging takes strings: a Doc's lemmas would not match.")
        if filled >= size:
            block, filled = block + 1, 0
        filled += len(text) if isinstance(text, str) else len(text) * size / DOC_TASK_TOKENS  # type: ignore[assignment]
        return block, isinstance(text, Doc)

    for number, ((_, tagged), items) in enumerate(groupby(enumerate(texts, 1), block_of)):
        if tagged:
            tokens = read_docs(items, pack)  # type: ignore[arg-type]
            yield Piece(Source(name, digest, "tokens"), number, 0, tokens, 0)
        else:
            lines, strings = zip(*items, strict=True)
            if number == 0:
                check_language(" ".join(strings)[:100_000].split(), pack.lang, "The input")  # type: ignore[arg-type]
            yield Piece(Source(name, digest), number, lines[0], strings, 0)


def _run(
    tasks: Iterable[list[Piece]],
    tagger: Tagger,
    writer: IndexWriter,
    executor: Executor,
    capacity: Callable[[], int],
    summary: Summary,
    report: Callable[[int], None],
) -> None:
    """Keep the workers busy with a bounded queue. Results are taken in order."""
    # Each is a future, the segments that it merges, and the bytes that it covers.
    queue: deque[tuple[Future, list[str], int]] = deque()

    def drain(limit: int) -> None:
        while queue and (len(queue) > limit or queue[0][0].done()):
            future, merged, done = queue.popleft()
            written = Written(future.result()) if merged else future.result()
            writer.add(written.name, merged)
            summary.cuts += written.cuts
            summary.refused |= written.refused
            report(done)
            if limit and (group := writer.due_merge({n for _, names, _ in queue for n in names})):
                wanted = [(name, [True] * len(writer.segment(name).parts)) for name in group]
                queue.append((executor.submit(merge_pending, writer.folder, wanted), group, 0))

    for task in tasks:
        summary.took_docs |= task[0].source.format == "tokens"
        future = executor.submit(index_pieces, task, tagger, writer.folder)
        queue.append((future, [], sum(piece.progress for piece in task)))
        drain(2 * capacity() + 1)
    drain(0)
    # With one worker, the last merges run in this process.
    forget_words()
