"""The indexes that make up a component's corpus, and which of them it saves."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..corpus.index import Index
from ..corpus.index.manifest import NAME, Manifest
from ..corpus.index.segment import Segment
from ..errors import ParadigmError
from ..util.storage import State

# Up to this size, a pickle holds text that has no lasting home, in place of its temporary paths.
MAX_PICKLED_BYTES = 100_000_000


@dataclass(frozen=True)
class Share:
    """One index. An `embedded` one is saved with the component, and any other by reference."""

    index: Index
    folder: Path | None
    origin: Literal["attached", "loaded", "collected"]
    embedded: bool
    missing: bool = False

    def __reduce__(self) -> tuple:
        index = self.index
        if self.embedded and self.origin == "collected" and index.n_bytes <= MAX_PICKLED_BYTES:
            index = index.with_segments(Segment(s.path, buffer=s.buffer) for s in index.segments)
        return Share, (index, self.folder, self.origin, self.embedded, self.missing)


@dataclass(frozen=True)
class Corpus:
    lang: str
    shares: tuple[Share, ...] = ()

    @classmethod
    def restore(cls, embedded: Index, references: list[State], base: Path) -> "Corpus":
        """What was saved as `embedded` and `references(base)`."""
        shares = [_follow(reference, base, embedded.lang) for reference in references]
        return cls(embedded.lang, (*shares, Share(embedded, None, "loaded", embedded=True)))

    def attached(self, folder: Path, embed: bool) -> "Corpus":
        """With an index in place of those attached or loaded so far."""
        collected = {share.folder: share for share in self.shares if share.origin == "collected"}
        ours = collected.pop(folder, None)
        share = Share(Index.open(folder), folder, "collected" if ours else "attached", embed)
        return replace(self, shares=(share, *collected.values()))

    def embedding(self, folder: Path) -> "Corpus":
        """Saving writes over the index in this folder, so a reference to it would lose its text."""
        shares = (replace(s, embedded=True) if s.folder == folder else s for s in self.shares)
        return replace(self, shares=tuple(shares))

    def collected(self, folder: Path, temporary: bool) -> "Corpus":
        """With the present state of an index that has been collected into."""
        share = Share(Index.open(folder, verify=False), folder, "collected", temporary)
        others = [s for s in self.shares if s.folder != folder]
        return replace(self, shares=(*others, share))

    def check_writable(self, folder: Path) -> None:
        if any(share.origin == "collected" and share.folder == folder for share in self.shares):
            return
        given = [s for s in self.shares if s.origin == "attached" or s.embedded]
        if any(segment.path.parent == folder for s in given for segment in s.index.segments):
            raise ParadigmError(
                f"{folder} is attached or loaded, so it is read-only. To add to it, collect into "
                "it without attaching it."
            )

    @cached_property
    def index(self) -> Index:
        """All the text. Its order is the same after saving and loading."""
        return self._join(sorted(self._distinct, key=lambda share: share.embedded))

    @property
    def embedded(self) -> Index:
        return self._join(share for share in self._distinct if share.embedded)

    @property
    def missing(self) -> str:
        return " or ".join(str(share.folder) for share in self.shares if share.missing)

    def references(self, base: Path) -> list[State]:
        return [
            {"path": _relative(share.folder, base), "tagger": share.index.tagger}
            for share in self._distinct
            if share.folder and not share.embedded and (share.index.segments or share.missing)
        ]

    def __reduce__(self) -> tuple:
        return Corpus, (self.lang, self.shares)

    @cached_property
    def _distinct(self) -> list[Share]:
        """The shares, less the segments that are an earlier state of a later or lasting index."""
        newest_first = sorted(self.shares, key=lambda s: (s.origin != "collected", s.embedded))
        seen: set[str] = set()
        kept = {}
        for share in newest_first:
            segments = share.index.segments
            new = [s for s in segments if not seen.issuperset(part.digest for part in s.parts)]
            kept[id(share)] = replace(share, index=share.index.with_segments(new))
            seen.update(part.digest for segment in new for part in segment.parts)
        return [kept[id(share)] for share in self.shares]

    def _join(self, shares: Iterable[Share]) -> Index:
        indexes = [share.index for share in shares]
        filled = [index for index in indexes if index.segments]
        scheme = next(iter(filled or indexes), Index(self.lang)).scheme
        for index in filled:
            scheme = scheme.joined(index.scheme, "The index")
        segments = [segment for index in filled for segment in index.segments]
        return Index(scheme.lang, scheme.tagger, segments, scheme.versions)


def _relative(folder: Path, base: Path) -> str:
    try:
        return Path(os.path.relpath(folder, base)).as_posix()
    except ValueError:
        # No relative path leads to another drive, so the index will count as missing.
        return folder.name


def _follow(reference: State, base: Path, lang: str) -> Share:
    folder = (base / reference["path"]).resolve()
    # In a new place, the same path may lead to an index that has nothing to do with the model.
    if (folder / NAME).is_file() and Manifest.read(folder).scheme[:2] == (
        lang,
        reference["tagger"],
    ):
        return Share(Index.open(folder), folder, "loaded", embedded=False)
    return Share(Index(lang, reference["tagger"]), folder, "loaded", embedded=False, missing=True)
