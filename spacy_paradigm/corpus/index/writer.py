"""Add segments to an index so that a kill at any moment leaves the earlier index whole."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from ...errors import ParadigmError
from ...util.scratch import PARTIAL
from .manifest import NAME, Manifest
from .scheme import Scheme
from .segment import MAX_SENTENCES, Part, Segment, write_segment

# Bounds the memory of a merge, at about 25 bytes a token.
SEGMENT_TOKENS = 24_000_000
# Bounds the vocabularies that one merge holds, and the files that a build keeps open.
MAX_MERGED = 48
LOCK = ".lock"


def merge_segments(
    folder: Path, wanted: list[tuple[str, list[bool]]], cited: Mapping[str, str] | None = None
) -> str:
    """Write the wanted parts of the named segments as one. `cited` names sources by their hash."""
    for name, _ in wanted:
        # Checked under a map of its own, so that the postings do not stay in memory.
        Segment(folder / name, verify=True)
    texts = [Segment(folder / name, verify=False).text().only(keep) for name, keep in wanted]
    return write_segment([replace(t, parts=_citing(t.parts, cited or {})) for t in texts], folder)


def _citing(parts: list[Part], cited: Mapping[str, str]) -> list[Part]:
    return [part._replace(source=cited.get(part.digest, part.source)) for part in parts]


def _is_whole(path: Path) -> bool:
    try:
        Segment(path)
    except ParadigmError:
        return False
    return True


class IndexWriter:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._opened: dict[str, Segment] = {}
        # Damaged segments stay listed until the commit, so that a killed repair is begun again.
        self.damaged: list[str] = []

    @property
    def published(self) -> list[str]:
        return [name for name in self.manifest.segments if name not in self.damaged]

    def check_segments(self) -> set[tuple[str, str]]:
        """Set the damaged segments aside. Returns the (source, hash) of the text they may hold."""
        manifest = self.manifest
        manifest.pending = [name for name in manifest.pending if _is_whole(self.folder / name)]
        self.damaged = [name for name in manifest.segments if not _is_whole(self.folder / name)]
        try:
            return {(part.source, part.digest) for part in self.parts(self.damaged)}
        except ParadigmError:
            return set(manifest.files.items())
        finally:
            self._opened.clear()

    def segment(self, name: str) -> Segment:
        if name not in self._opened:
            self._opened[name] = Segment(self.folder / name, verify=False)
        return self._opened[name]

    def parts(self, names: list[str]) -> list[Part]:
        return [part for name in names for part in self.segment(name).parts]

    def add(self, name: str, replaces: list[str]) -> None:
        """Record a finished segment, and with it drop the pending ones that it merges."""
        for old in replaces:
            self.manifest.pending.remove(old)
        self.manifest.pending.append(name)
        self.manifest.write(self.folder)
        for old in set(replaces) - {*self.manifest.pending, *self.published}:
            self._opened.pop(old, None)
            (self.folder / old).unlink()

    def abandon(self) -> None:
        """Forget the pending segments, which would bind a new index to this language."""
        self.manifest.pending = []
        self.manifest.write(self.folder)

    def due_merge(self, busy: set[str]) -> list[str]:
        """Pending segments that are worth merging while the build goes on."""
        groups = self._groups([name for name in self.manifest.pending if name not in busy])
        full = groups[:-1] + [group for group in groups[-1:] if len(group) == MAX_MERGED]
        return next((group for group in full if len(group) > 1), [])

    def commit(
        self,
        executor: Executor,
        keep_old: Callable[[Part], bool],
        keep_new: Callable[[Part], bool],
        files: dict[str, str] | None = None,
    ) -> None:
        """Publish the pending segments, drop unwanted parts and merge what is small.

        `files` replaces the manifest's. Of those with the same content, the last is cited.
        """
        manifest = self.manifest
        cited = {digest: name for name, digest in (files or {}).items()}
        masks = {n: list(map(keep_new, self.segment(n).parts)) for n in manifest.pending}
        masks |= {n: list(map(keep_old, self.segment(n).parts)) for n in self.published}
        names = [name for name in self.published + manifest.pending if any(masks[name])]

        def rewrite(group: list[str]) -> Future | str:
            parts = self.parts(group)
            if len(group) == 1 and all(masks[group[0]]) and _citing(parts, cited) == parts:
                return group[0]
            wanted = [(name, masks[name]) for name in group]
            return executor.submit(merge_segments, self.folder, wanted, cited)

        results = list(map(rewrite, self._groups(names)))
        manifest.segments = [r if isinstance(r, str) else r.result() for r in results]
        manifest.pending, self.damaged = [], []
        if files is not None:
            manifest.files, manifest.home = files, str(self.folder)
        manifest.write(self.folder)
        self._opened.clear()
        manifest.sweep(self.folder)

    def _groups(self, names: list[str]) -> list[list[str]]:
        """Group segments for merging, largest first.

        One that is over twice the size of all smaller ones together stays alone. So a token is
        rewritten a logarithmic number of times, however the text is appended.
        """
        segments = sorted(map(self.segment, names), key=lambda segment: -len(segment.tokens))
        remaining = sum(len(segment.tokens) for segment in segments)
        groups: list[list[str]] = []
        tokens, sentences = SEGMENT_TOKENS + 1, 0
        for segment in segments:
            size = len(segment.tokens)
            tokens, sentences = tokens + size, sentences + len(segment.lines)
            remaining -= size
            if (
                tokens > SEGMENT_TOKENS
                or sentences >= MAX_SENTENCES
                or len(groups[-1]) == MAX_MERGED
            ):
                groups.append([])
                tokens, sentences = size, len(segment.lines)
                if size > 2 * remaining or size > 0.75 * SEGMENT_TOKENS:
                    tokens = SEGMENT_TOKENS + 1
            groups[-1].append(segment.path.name)
        return groups


@contextmanager
def writing(folder: Path, scheme: Scheme) -> Iterator[IndexWriter]:
    """Lock an index for writing, and create it if need be."""
    folder = folder.resolve()
    if folder.exists() and not (folder / NAME).exists():
        ours = folder.is_dir() and all(
            path.name == LOCK or path.name.endswith(PARTIAL) for path in folder.iterdir()
        )
        if not ours:
            raise ParadigmError(f"{folder} exists and is not an index. Choose another output.")
    elif folder.exists():
        Manifest.read(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=1)
    except Timeout:
        raise ParadigmError(f"Another process is writing to {folder}. Let it finish.") from None
    with lock:
        manifest = Manifest.read(folder) if (folder / NAME).exists() else Manifest("", "")
        if manifest.segments or manifest.pending:
            scheme = manifest.scheme.joined(scheme, folder)
        manifest.lang, manifest.tagger = scheme.lang, scheme.tagger
        manifest.versions = dict(scheme.versions)
        manifest.write(folder)
        manifest.sweep(folder)
        yield IndexWriter(folder, manifest)
