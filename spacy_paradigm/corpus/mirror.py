"""Which files an index holds after a run."""

from collections.abc import Collection
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from .index.overlap import later_versions
from .index.segment import Part
from .index.writer import IndexWriter
from .moves import Files, follow_index, is_gone, updated
from .read.sources import Source


class Mirror:
    """`earlier`, `given` and `files` are the files before the run, named in it, and after it."""

    def __init__(
        self, writer: IndexWriter, sources: list[Source], folders: list[Path], prune: bool
    ) -> None:
        self.writer, self.folders, self.prune = writer, folders, prune
        manifest = writer.manifest
        self._filed = set(manifest.files.values())
        # Format 1 knows a compressed file by the hash of its bytes on disk.
        old = {s.digest: s.compressed_digest for s in sources if s.compressed_digest in self._filed}
        self.sources = [replace(s, digest=old.get(s.digest, s.digest)) for s in sources]
        self.given = {source.name: source.digest for source in self.sources}
        self.earlier = follow_index(manifest.files, self.given, manifest.home, writer.folder)
        self._update(self.earlier)

    def _update(self, earlier: Files, refused: Collection[str] = ()) -> None:
        files = self.given if self.prune else updated(earlier, self.given, self.folders)
        self.files = {name: digest for name, digest in files.items() if digest not in refused}
        self.digests = set(self.files.values())

    def commit(self, executor: Executor, present: set[str], refused: Collection[str]) -> None:
        """Publish the new text. `present` and `refused` are the hashes that bring none."""
        self._settle(refused)
        added = self.digests - present
        self.writer.commit(executor, self._keeps, lambda part: part.digest in added, self.files)

    def _settle(self, refused: Collection[str]) -> None:
        """Take in what only the new text tells: which files are edited ones, or are unreadable."""
        writer, gone = self.writer, self.gone()
        old = list(map(writer.segment, writer.published))
        new = list(map(writer.segment, writer.manifest.pending))
        later = later_versions(old, set(gone.values()), new)
        edited = {name: later[digest] for name, digest in gone.items() if digest in later}
        self._update(self.earlier | edited, refused)

    def _keeps(self, part: Part) -> bool:
        """Whether text that the index had stays in it."""
        collected = part.digest not in self._filed and part.source not in self.writer.manifest.files
        return part.digest in self.digests or (collected and not self.prune)

    def gone(self) -> dict[str, str]:
        """The files whose text stays, though they no longer exist."""
        return {n: d for n, d in self.files.items() if n not in self.given and is_gone(n)}

    def removed(self) -> int:
        return sum(n not in self.files and d not in self.digests for n, d in self.earlier.items())
