"""A read-only view of segments."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ...errors import ParadigmError
from ...util.arrays import Array, find
from .manifest import Manifest
from .scheme import Scheme
from .segment import Part, Segment, write_segment

# Opening compares the checksums of this many bytes, and the size and header of all segments.
VERIFIED_BYTES = 2_000_000_000


class Index:
    def __init__(
        self,
        lang: str,
        tagger: str = "",
        segments: Sequence[Segment] = (),
        versions: Mapping[str, str] | None = None,
    ) -> None:
        self.versions = dict(versions or {})
        self.lang, self.tagger, self.segments = lang, tagger, tuple(segments)
        self.n_tokens = sum(len(segment.tokens) for segment in segments)
        self.n_sentences = sum(len(segment.lines) for segment in segments)
        self.n_bytes = sum(len(segment.buffer) for segment in segments)

    def __reduce__(self) -> tuple:
        # By path where there is one. A later build may delete a file, which its map outlives.
        segments = [
            s if s.in_memory or not s.path.exists() else (s.path, s.parts) for s in self.segments
        ]
        return _unpickle, (self.scheme, segments)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.lang, self.tagger, self.versions)

    def with_segments(self, segments: Iterable[Segment]) -> "Index":
        return Index(self.lang, self.tagger, list(segments), self.versions)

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
        return cls(manifest.lang, manifest.tagger, segments, manifest.versions)

    def save(self, folder: Path) -> None:
        """Make `folder` an index of the same segments."""
        folder.mkdir(parents=True, exist_ok=True)
        names = [segment.place_in(folder) for segment in self.portable()]
        manifest = Manifest(self.lang, self.tagger, names, versions=self.versions)
        manifest.write(folder)
        manifest.sweep(folder)

    def portable(self) -> Iterator[Segment]:
        """The segments, with their source files named from the folder that those share."""
        names = short_names({part.source for segment in self.segments for part in segment.parts})
        return (segment.with_sources(names) for segment in self.segments)

    def thinned(self, share: float, folder: Path, seed: int = 0) -> "Index":
        """A random share of the sentences. Nothing is tagged again."""
        random = np.random.default_rng(seed)
        return self.select([random.random(len(s.lines)) < share for s in self.segments], folder)

    def select(self, masks: Sequence[Array], folder: Path) -> "Index":
        """The sentences that each segment's mask marks, written to a scratch folder."""
        texts = (s.text().select(mask) for s, mask in zip(self.segments, masks, strict=True))
        names = [write_segment([text], folder) for text in texts if len(text.tokens)]
        return self.with_segments(Segment(folder / name) for name in names)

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


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """Each source's name, counted from the folder that the files share."""
    names = {source: source for source in sources}
    absolute = {source: Path(source).parent.parts for source in names if Path(source).is_absolute()}
    shared = max(1, len(os.path.commonprefix(list(absolute.values()))))
    return names | {source: "/".join(Path(source).parts[shared:]) for source in absolute}


def _unpickle(scheme: Scheme, segments: list[Segment | tuple[Path, list[Part]]]) -> Index:
    opened = [s if isinstance(s, Segment) else _find_again(*s) for s in segments]
    return Index(scheme.lang, scheme.tagger, opened, scheme.versions)


def _find_again(path: Path, parts: list[Part]) -> Segment:
    """Open a segment, or gather its parts from those that a later build has merged it into."""
    if path.exists():
        return Segment(path, verify=False)
    # A file may have been renamed since.
    cited = {part._replace(source=""): part for part in parts}
    texts = []
    for segment in Index.open(path.parent, verify=False).segments:
        earlier = [cited.get(part._replace(source="")) for part in segment.parts]
        if any(mask := list(map(bool, earlier))):
            texts.append(replace(segment.text().only(mask), parts=list(filter(None, earlier))))
    if {part for text in texts for part in text.parts} != set(parts):
        raise ParadigmError(
            f"{path.parent} no longer holds the text that it held when this pickle was made."
        )
    return Segment.of(texts)
