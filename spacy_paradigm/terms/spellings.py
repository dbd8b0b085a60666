"""The other ways in which a corpus spells a word: with a hyphen, a space, ß or typed umlauts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import Forms
from ..lang.normalize import CLASS_BITS, OTHER, word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, join

# Shorter nouns would be found inside too many words.
MIN_SPACED_PART = 3
HYPHEN = word_keys("-")[0]


class _Spellings:
    """Tables by the key of the folded spelling, made when a segment is first asked."""

    def __init__(self, segment: Segment, forms: Forms) -> None:
        self.segment, self.forms = segment, forms

    @cached_property
    def entries(self) -> tuple[Array, Array]:
        """Sorted folded keys, and the row of each among the entries that folding changes."""
        segment = self.segment
        lemmas = segment.types.lemmas.tolist(segment.entry_types)
        folded = self.forms.fold_all(lemmas)
        rows = np.flatnonzero([new != old.lower() for new, old in zip(folded, lemmas, strict=True)])
        keys = word_keys(folded[row] for row in rows.tolist())
        return np.sort(keys), rows[keys.argsort()]

    @cached_property
    def hyphenated(self) -> dict[str, tuple[str, str]]:
        """The words around each hyphen that is a token of its own, by their joined spelling."""
        segment, types = self.segment, self.segment.types
        (start,), (size,) = segment.spans(np.array([HYPHEN | np.uint64(OTHER)]))
        places = segment.positions(segment.postings[start : start + size])
        places = places[(places > 0) & (places < len(segment.tokens) - 1)]
        before, hyphen, after = (segment.tokens[places + step] for step in (-1, 0, 1))
        tight = (before | hyphen) & 1 == 0
        sides = np.unique((before[tight] >> 1).astype(np.int64) << 32 | after[tight] >> 1)
        firsts, lasts = types.forms.tolist(sides >> 32), types.lemmas.tolist(sides & 0xFFFFFFFF)
        return {(a + b).lower(): (a, b) for a, b in zip(firsts, lasts, strict=True)}


_tables: WeakKeyDictionary[Segment, _Spellings] = WeakKeyDictionary()


def _spellings(segment: Segment, forms: Forms) -> _Spellings:
    if segment not in _tables or _tables[segment].forms is not forms:
        _tables[segment] = _Spellings(proxy(segment), forms)
    return _tables[segment]


def respelled_entries(
    segment: Segment, forms: Forms, words: Sequence[str]
) -> Iterator[tuple[int, int, str, int]]:
    """(place in `words`, entry key, lemma, count) for the entries that fold as a word does."""
    keys = word_keys(map(forms.fold, words))
    folded, rows = _spellings(segment, forms).entries
    places, found = join(folded, keys)
    plain = join(segment.entries, keys, keys | CLASS_BITS)
    places, rows = np.append(places, plain[0]), np.append(rows[found], plain[1])
    counts = segment.entry_offsets[rows + 1] - segment.entry_offsets[rows]
    lemmas = segment.types.lemmas.tolist(segment.entry_types[rows])
    return zip(
        places.tolist(), segment.entries[rows].tolist(), lemmas, counts.tolist(), strict=True
    )


def two_word_spellings(index: Index, pack: Pack, word: str) -> set[tuple[str, str]]:
    """wi-fi for wifi, and file system for filesystem."""
    lower, table = word.lower(), pack.words
    tables = (_spellings(segment, pack.forms).hyphenated for segment in index.segments)
    found = {known[lower] for known in tables if lower in known}
    if table and pack.phrases.noun_modifiers:
        for cut in range(MIN_SPACED_PART, len(lower) - MIN_SPACED_PART + 1):
            first, last = lower[:cut], lower[cut:]
            if first in table.rows and last in table.rows and table.noun_lemma(first) == first:
                found |= {(first, last)} if table.noun_lemma(last) else set()
    return found
