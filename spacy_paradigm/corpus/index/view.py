"""A read-only view of segments."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from ...errors import ParadigmError
from ...util.arrays import Array, find
from .manifest import Manifest
from .segment import Segment, write_segment

# Opening compares the checksums of this many bytes, and the size and header of all segments.
VERIFIED_BYTES = 2_000_000_000


class Index:
    def __init__(self, lang: str, tagger: str = "", segments: Sequence[Segment] = ()) -> None:
        self.lang, self.tagger, self.segments = lang, tagger, tuple(segments)
        self.n_tokens = sum(len(segment.tokens) for segment in segments)
        self.n_sentences = sum(len(segment.lines) for segment in segments)
        self.n_bytes = sum(len(segment.buffer) for segment in segments)

    def __reduce__(self) -> tuple:
        return Index, (self.lang, self.tagger, self.segments)

    @classmethod
    def open(cls, folder: str | Path, *, verify: bool = True) -> "Index":
        folder = Path(folder).resolve()
        manifest = Manifest.read(folder)
        if manifest.pending and not manifest.segments:
            raise ParadigmError(f"The build of {folder} was interrupted. Run it again to finish.")
        segments, size = [], 0
        try:
            for name in manifest.segments:
                segments.append(Segment(folder / name, verify=verify and size < VERIFIED_BYTES))
                size += len(segments[-1].buffer)
        except (ParadigmError, FileNotFoundError):
            # A writer may have merged the segments away since the manifest was read.
            if Manifest.read(folder).segments == manifest.segments:
                raise
            return cls.open(folder, verify=verify)
        return cls(manifest.lang, manifest.tagger, segments)

    def save(self, folder: Path) -> None:
        """Make `folder` an index of the same segments."""
        folder.mkdir(parents=True, exist_ok=True)
        for segment in self.segments:
            segment.place_in(folder)
        manifest = Manifest(self.lang, self.tagger, [s.path.name for s in self.segments])
        manifest.write(folder)
        manifest.sweep(folder)
        # Saving over the folder that they came from must leave the segments findable by path.
        for segment in self.segments:
            if not segment.in_memory and not segment.path.exists():
                segment.path = folder.resolve() / segment.path.name

    def thinned(self, share: float, folder: Path, seed: int = 0) -> "Index":
        """A random share of the sentences. Nothing is tagged again."""
        random = np.random.default_rng(seed)
        return self.select([random.random(len(s.lines)) < share for s in self.segments], folder)

    def select(self, masks: Sequence[Array], folder: Path) -> "Index":
        """The sentences that each segment's mask marks, written to a scratch folder."""
        texts = (s.text().select(mask) for s, mask in zip(self.segments, masks, strict=True))
        names = [write_segment([text], folder) for text in texts if len(text.tokens)]
        return Index(self.lang, self.tagger, [Segment(folder / name) for name in names])

    def counts(self, keys: Array) -> Array:
        """How often each entry key occurs."""
        total = np.zeros(keys.shape, np.int64)
        for segment in self.segments:
            total += segment.spans(keys)[1]
        return total

    @cached_property
    def frequencies(self) -> tuple[Array, Array]:
        """All entry keys, sorted, and their counts."""
        keys = np.concatenate([np.zeros(0, np.uint64), *(s.entries for s in self.segments)])
        counts = np.concatenate([[], *(np.diff(s.entry_offsets) for s in self.segments)])
        keys, inverse = np.unique(keys, return_inverse=True)
        return keys, np.bincount(inverse, counts).astype(np.int64)

    def lemmas(self, keys: Array) -> list[str]:
        """The usual spelling of each entry key, or "" for one that does not occur."""
        lemmas = np.full(len(keys), "", object)
        for segment in self.segments:
            rows = find(segment.entries, keys)
            new = (rows >= 0) & (lemmas == "")
            lemmas[new] = segment.types.lemmas.tolist(segment.entry_types[rows[new]])
        return lemmas.tolist()
