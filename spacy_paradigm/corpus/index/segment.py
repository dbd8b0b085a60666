"""One immutable, memory-mapped part of an index."""

import os
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import ne
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import xxhash

from ...lang.normalize import OFFSET_BITS, hashes, word_keys
from ...lang.tags import PLAIN, WORD_CLASS
from ...lang.tokens import Tokens
from ...util.arrays import Array, Strings, find, mix, offsets_of, ranges, representatives
from ...util.storage import Buffer, deserialize, map_file, serialize, write_whole

SUFFIX = ".segment"
MAX_SENTENCES = 1 << (32 - OFFSET_BITS)

T = TypeVar("T")


class Part(NamedTuple):
    """Consecutive sentences of a segment that come from pieces first to last of one source."""

    source: str
    digest: str
    first: int
    last: int
    sentences: int


@dataclass(frozen=True)
class Types:
    """The distinct (form, lemma, part of speech) triples. Every column: (types,)."""

    forms: Strings
    lemmas: Strings
    pos: Array
    form_keys: Array
    entry_keys: Array
    identities: Array

    def take(self, rows: Array) -> "Types":
        columns = self.pos, self.form_keys, self.entry_keys, self.identities
        return Types(self.forms.take(rows), self.lemmas.take(rows), *(c[rows] for c in columns))


@dataclass(frozen=True)
class Text:
    """Sentences on their way into a segment.

    tokens: (tokens,), a type's row times two, plus one if a space follows.
    lengths, lines: (sentences,).
    """

    types: Types
    tokens: Array
    lengths: Array
    lines: Array
    parts: list[Part]

    @classmethod
    def of(cls, tokens: Tokens, part: Part) -> "Text":
        pos, forms, lemmas = PLAIN[tokens.pos], tokens.forms, tokens.lemmas
        form_keys, form_hashes = word_keys(forms), hashes(forms)
        # Most words are their own lemma.
        is_inflected = list(map(ne, forms, lemmas))
        rows, others = np.flatnonzero(is_inflected), list(compress(lemmas, is_inflected))
        lemma_keys, lemma_hashes = form_keys.copy(), form_hashes.copy()
        lemma_keys[rows], lemma_hashes[rows] = word_keys(others), hashes(others)
        types = Types(
            Strings.of(forms),
            Strings.of(lemmas),
            pos,
            form_keys,
            lemma_keys | WORD_CLASS[pos],
            mix(mix(form_hashes, lemma_hashes), pos),
        )
        firsts = np.flatnonzero(tokens.starts)
        packed = tokens.ids.astype(np.uint32) << 1 | tokens.spaces
        lengths = np.diff(firsts, append=len(packed))
        return cls(
            types, packed, lengths, tokens.lines[firsts], [part._replace(sentences=len(firsts))]
        )

    def only(self, wanted: Sequence[bool]) -> "Text":
        """The text less the parts that are not wanted."""
        if all(wanted):
            return self
        text = self.select(np.repeat(wanted, [part.sentences for part in self.parts]))
        return replace(text, parts=list(compress(text.parts, wanted)))

    def select(self, sentences: Array) -> "Text":
        """The sentences that a mask marks."""
        bounds = offsets_of(np.array([part.sentences for part in self.parts]))
        sizes = np.diff(offsets_of(sentences)[bounds]).tolist()
        return replace(
            self,
            tokens=self.tokens[sentences.repeat(self.lengths)],
            lengths=self.lengths[sentences],
            lines=self.lines[sentences],
            parts=[part._replace(sentences=n) for part, n in zip(self.parts, sizes, strict=True)],
        )


def write_segment(texts: Sequence[Text], folder: Path) -> str:
    """Write texts as one segment, which is named by its content. Returns the name."""
    pieces = _serialize(texts)
    write_whole(folder / _name(pieces), pieces)
    return _name(pieces)


def _name(pieces: list[Buffer]) -> str:
    # The first piece holds the checksums of the others.
    return xxhash.xxh3_128_hexdigest(pieces[0]) + SUFFIX


def _serialize(texts: Sequence[Text]) -> list[Buffer]:
    types, counts, renumberings = _merge_types(texts)
    entries, entry_rows = np.unique(types.entry_keys, return_inverse=True)
    sizes = np.bincount(entry_rows, counts, len(entries)).astype(np.int64)
    lengths = np.concatenate([text.lengths for text in texts]).astype(np.int64)
    bounds = offsets_of(lengths)
    tokens = np.empty(bounds[-1], np.uint32)
    # Sorting (entry, address) as one number yields every entry's addresses in order.
    postings = np.empty(bounds[-1], np.uint64)
    entry_bits = entry_rows.astype(np.uint64) << np.uint64(32)
    first = 0
    for text, rows in zip(texts, renumberings, strict=True):
        last = first + len(text.lengths)
        span = slice(bounds[first], bounds[last])
        old = text.tokens >> 1
        tokens[span] = (rows.astype(np.uint32) << 1)[old] | (text.tokens & 1)
        postings[span] = ranges(np.arange(first, last) << OFFSET_BITS, lengths[first:last])
        postings[span] |= entry_bits[rows][old]
        first = last
    postings.sort()
    # Narrowed in place, a block at a time, since a copy would set the build's peak memory.
    addresses = postings.view(np.uint32)[: len(postings)]
    for start in range(0, len(postings), 1 << 20):
        addresses[start:][: 1 << 20] = postings[start:][: 1 << 20].astype(np.uint32)
    commonest = np.lexsort((-counts, entry_rows))
    return serialize(
        {
            "parts": [part for text in texts for part in text.parts],
            "tokens": tokens,
            "sentences": bounds.astype(np.uint32),
            "lines": np.concatenate([text.lines for text in texts]).astype(np.uint32),
            "postings": addresses,
            "entries": entries,
            "entry_offsets": offsets_of(sizes).astype(np.uint32),
            "entry_types": commonest[offsets_of(np.bincount(entry_rows))[:-1]].astype(np.uint32),
            "type_counts": counts.astype(np.uint32),
            "types": vars(types) | {"forms": vars(types.forms), "lemmas": vars(types.lemmas)},
        }
    )


def _merge_types(texts: Sequence[Text]) -> tuple[Types, Array, list[Array]]:
    """The types in use, sorted by form key; their counts; and each text's new row numbers."""
    tables = [text.types for text in texts]
    sizes = [len(table.pos) for table in tables]
    joined = Types(
        Strings.concatenate([table.forms for table in tables]),
        Strings.concatenate([table.lemmas for table in tables]),
        *(
            np.concatenate([getattr(table, column) for table in tables])
            for column in ("pos", "form_keys", "entry_keys", "identities")
        ),
    )
    counts = np.concatenate([np.bincount(t.tokens >> 1, minlength=len(t.types.pos)) for t in texts])
    used = np.flatnonzero(counts)
    examples = used[representatives(joined.identities[used])]
    kept = used[examples == used]
    kept = kept[joined.identities[kept].argsort()]
    kept = kept[joined.form_keys[kept].argsort(kind="stable")]
    rows = np.zeros(len(counts), np.int64)
    rows[kept] = np.arange(len(kept))
    rows[used] = rows[examples]
    totals = np.bincount(rows[used], counts[used], len(kept)).astype(np.int64)
    return joined.take(kept), totals, np.split(rows, np.cumsum(sizes)[:-1])


class Segment:
    """A segment, opened.

    A token's address is its sentence's number, shifted left by OFFSET_BITS, plus its place in the
    sentence. `postings` holds the sorted addresses of each entry (a lemma in a word class).
    """

    def __init__(self, path: Path, *, buffer: Buffer | None = None, verify: bool = True) -> None:
        self.path, self.in_memory = path, buffer is not None
        self.buffer = map_file(path) if buffer is None else buffer
        state = deserialize(self.buffer, path, verify=verify)
        self.parts = [Part(*part) for part in state["parts"]]
        self.tokens: Array = state["tokens"]
        self.sentences: Array = state["sentences"]
        self.lines: Array = state["lines"]
        self.postings: Array = state["postings"]
        self.entries: Array = state["entries"]
        self.entry_offsets: Array = state["entry_offsets"]
        self.entry_types: Array = state["entry_types"]
        self.type_counts: Array = state["type_counts"]
        strings = {name: Strings(**state["types"][name]) for name in ("forms", "lemmas")}
        self.types = Types(**state["types"] | strings)
        self._derived: dict[Callable, tuple[tuple, Any]] = {}

    def __reduce__(self) -> tuple:
        return _reopen, (self.path, bytes(self.buffer))

    @classmethod
    def of(cls, texts: Sequence[Text]) -> "Segment":
        """A segment in memory."""
        return cls._of_pieces(_serialize(texts))

    @classmethod
    def _of_pieces(cls, pieces: list[Buffer]) -> "Segment":
        return cls(Path(_name(pieces)), buffer=b"".join(pieces), verify=False)

    def with_sources(self, names: Mapping[str, str]) -> "Segment":
        """The same text, with some sources renamed. If any are, it is a copy in memory."""
        parts = [part._replace(source=names.get(part.source, part.source)) for part in self.parts]
        if parts == self.parts:
            return self
        return self._of_pieces(serialize(deserialize(self.buffer, self.path) | {"parts": parts}))

    def derived(self, make: Callable[..., T], *given: object) -> T:
        """`make(self, *given)`, which is kept until it is asked for with other arguments."""
        known = self._derived.get(make)
        if known is None or known[0] != given:
            self._derived[make] = known = given, make(self, *given)
        return known[1]

    def spans(self, keys: Array) -> tuple[Array, Array]:
        """Where the postings of each entry key start, and how many there are."""
        rows = find(self.entries, keys)
        starts = self.entry_offsets[rows].astype(np.int64)
        return starts, np.where(rows < 0, 0, self.entry_offsets[rows + 1] - starts)

    def entry_counts(self, rows: Array) -> Array:
        return self.entry_offsets[1:][rows] - self.entry_offsets[rows]

    def postings_of(self, keys: Array) -> list[Array]:
        return self.postings_at(*self.spans(keys))

    def postings_at(self, starts: Array, sizes: Array) -> list[Array]:
        bounds = zip(starts.tolist(), (starts + sizes).tolist(), strict=True)
        return [self.postings[start:stop] for start, stop in bounds]

    def keys_at(self, positions: Array) -> Array:
        """The entry keys of tokens. A position outside the segment counts as the nearest in it."""
        return self.types.entry_keys.take(self.tokens.take(positions, mode="clip") >> 1)

    def positions(self, addresses: Array) -> Array:
        offsets = addresses & ((1 << OFFSET_BITS) - 1)
        return (self.sentences.take(addresses >> OFFSET_BITS) + offsets).astype(np.int64)

    def addresses(self, positions: Array) -> Array:
        sentences = self.sentence_at(positions)
        offsets = positions - self.sentences[sentences]
        return ((sentences << OFFSET_BITS) + offsets).astype(np.uint32)

    def sentence_at(self, positions: Array) -> Array:
        """A position outside the segment gets a number that no sentence has."""
        # With positions of another type, numpy would convert all the bounds.
        return self.sentences.searchsorted(positions.astype(np.uint32), "right") - 1

    def origin(self, sentence: int) -> tuple[str, int]:
        """The source and line that a sentence came from."""
        part = self.parts[bisect_right(self._part_offsets, sentence) - 1]
        return part.source, int(self.lines[sentence])

    @cached_property
    def _part_offsets(self) -> list[int]:
        return offsets_of(np.array([part.sentences for part in self.parts])).tolist()

    def text(self) -> Text:
        return Text(self.types, self.tokens, np.diff(self.sentences), self.lines, self.parts)

    def place_in(self, folder: Path) -> str:
        """Hard-link the segment into a folder, or copy it if that fails. Returns its name."""
        target = folder / self.path.name
        if not self.in_memory and self.path.exists():
            if target.exists() and target.samefile(self.path):
                return target.name
            with suppress(OSError):
                os.link(self.path, target)
                return target.name
        write_whole(target, [self.buffer])
        return target.name


def _reopen(path: Path, buffer: bytes) -> Segment:
    return Segment(path, buffer=buffer, verify=False)
