"""The other ways in which a corpus spells a word: with a hyphen, a space, ß or typed umlauts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import Forms
from ..lang.normalize import CLASS_BITS, OTHER, word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, join, owners

# Shorter nouns would be found inside too many words.
MIN_SPACED_PART = 3
HYPHEN = word_keys("-")[0]


class _Spellings:
    """Tables by the key of the folded spelling, made when a segment is first asked."""

    def __init__(self, segment: Segment, forms: Forms) -> None:
        self.segment, self.forms = segment, forms

    @cached_property
    def entries(self) -> tuple[Array, Array]:
        """Sorted folded keys, and the row of each among the entries with a hyphen or the like."""
        segment, lemmas = self.segment, self.segment.types.lemmas
        joints = np.concatenate([np.flatnonzero(lemmas.data == byte) for byte in b"-_ "])
        is_joined = np.zeros(len(segment.types.pos), bool)
        is_joined[lemmas.offsets.searchsorted(joints.astype(np.uint32), "right") - 1] = True
        rows = np.flatnonzero(is_joined[segment.entry_types])
        keys = word_keys(self.forms.fold_all(lemmas.tolist(segment.entry_types[rows])))
        order = keys.argsort()
        return keys[order], rows[order]

    @cached_property
    def hyphenated(self) -> dict[str, tuple[str, str]]:
        """The words around each hyphen that is a token of its own, by their joined spelling."""
        segment, types = self.segment, self.segment.types
        (addresses,) = segment.postings_of(np.array([HYPHEN | np.uint64(OTHER)]))
        places = segment.positions(addresses)
        places = places[(places > 0) & (places < len(segment.tokens) - 1)]
        before, hyphen, after = (segment.tokens[places + step] for step in (-1, 0, 1))
        tight = (before | hyphen) & 1 == 0
        sides = np.sort((before[tight] >> 1).astype(np.int64) << 32 | after[tight] >> 1)
        firsts, lasts = np.divmod(sides[np.diff(sides, prepend=-1) > 0], 1 << 32)
        words = list(zip(types.forms.tolist(firsts), types.lemmas.tolist(lasts), strict=True))
        return dict(zip(map(str.lower, map("".join, words)), words, strict=True))


_tables: WeakKeyDictionary[Segment, _Spellings] = WeakKeyDictionary()


def _spellings(segment: Segment, forms: Forms) -> _Spellings:
    if segment not in _tables or _tables[segment].forms is not forms:
        _tables[segment] = _Spellings(proxy(segment), forms)
    return _tables[segment]


def respelled_entries(
    index: Index, forms: Forms, words: Sequence[str]
) -> Iterator[tuple[int, int, str, int]]:
    """(place in `words`, entry key, lemma, count) for the entries that fold as a word does."""
    if not (words and index.segments):
        return
    folded = list(map(forms.fold, words))
    spelled = list(map(forms.unfold, folded))
    word_of = owners(np.array(list(map(len, spelled)), np.int64))
    folded_keys, keys = word_keys(folded), word_keys(chain.from_iterable(spelled))
    for segment in index.segments:
        joined_keys, joined_rows = _spellings(segment, forms).entries
        places, found = join(joined_keys, folded_keys)
        spellings, rows = join(segment.entries, keys, keys | CLASS_BITS)
        places = np.concatenate([places, word_of[spellings]])
        rows = np.concatenate([joined_rows[found], rows])
        counts = segment.entry_offsets[rows + 1] - segment.entry_offsets[rows]
        lemmas = segment.types.lemmas.tolist(segment.entry_types[rows])
        columns = places.tolist(), segment.entries[rows].tolist(), lemmas, counts.tolist()
        yield from zip(*columns, strict=True)


def two_word_spellings(index: Index, pack: Pack, word: str) -> set[tuple[str, ...]]:
    """wi-fi for wifi, and file system for filesystem. But "stand by" is no standby."""
    lower, table = word.lower(), pack.words
    tables = (_spellings(segment, pack.forms).hyphenated for segment in index.segments)
    hyphenated = (known[lower] for known in tables if lower in known)
    found: set[tuple[str, ...]] = {(first, "-", last) for first, last in hyphenated}
    if table and pack.phrases.noun_modifiers:
        for cut in range(MIN_SPACED_PART, len(lower) - MIN_SPACED_PART + 1):
            first, last = lower[:cut], lower[cut:]
            if first in table.rows and last in table.rows and table.noun_lemma(first) == first:
                found |= {(first, last)} if table.noun_lemma(last) else set()
    return found
