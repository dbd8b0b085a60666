"""The other ways in which a corpus spells a word: with a hyphen, a space, ß or typed umlauts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.forms import Forms
from ..lang.normalize import CLASS_BITS, OTHER, hashes, word_keys
from ..lang.pack import Pack
from ..lang.wordtable import WordTable
from ..util.arrays import Array, Strings, join, owners, renumber
from .keys import Hashed

# Shorter nouns would be found inside too many words.
MIN_SPACED_PART = 3
HYPHEN = word_keys("-")[0]


def _joined_entries(segment: Segment, forms: Forms) -> tuple[Array, Array]:
    """Sorted folded keys, and the row of each among the entries with a hyphen or the like."""
    lemmas = segment.types.lemmas
    joints = (lemmas.data == ord("-")) | (lemmas.data == ord("_")) | (lemmas.data == ord(" "))
    is_joined = np.zeros(len(segment.types.pos), bool)
    places = np.flatnonzero(joints).astype(np.uint32)
    is_joined[lemmas.offsets.searchsorted(places, "right") - 1] = True
    rows = np.flatnonzero(is_joined[segment.entry_types])
    keys = hashes(forms.fold_all(lemmas.tolist(segment.entry_types[rows])))
    order = keys.argsort()
    return keys[order], rows[order]


def _hyphenated(segment: Segment) -> tuple[Array, Array]:
    """The words around each hyphen that is a token: sorted hashes of both, and their types."""
    types = segment.types
    (addresses,) = segment.postings_of(np.array([HYPHEN | np.uint64(OTHER)]))
    places = segment.positions(addresses)
    places = places[(places > 0) & (places < len(segment.tokens) - 1)]
    before, hyphen, after = (segment.tokens.take(places + step) for step in (-1, 0, 1))
    tight = (before | hyphen) & 1 == 0
    sides = np.sort((before[tight] >> 1).astype(np.int64) << 32 | after[tight] >> 1)
    firsts, lasts = np.divmod(sides[np.diff(sides, prepend=-1) > 0], 1 << 32)
    (start, power), (end, _) = _hashed(types.forms, firsts), _hashed(types.lemmas, lasts)
    keys = start + power * end
    # One way to cut each word is enough.
    keys, rows = np.unique(keys[::-1], return_index=True)
    return keys, np.column_stack([firsts, lasts])[::-1][rows]


def _hashed(strings: Strings, rows: Array) -> Hashed:
    distinct, inverse = renumber(rows)
    value, power = Hashed.of(map(str.lower, strings.tolist(distinct)))
    return Hashed(value[inverse], power[inverse])


def respelled_entries(index: Index, forms: Forms, words: list[str]) -> tuple[Array, Array, Array]:
    """(places in `words`, entry keys, counts) of the entries that fold as a word does.

    Each segment, of which there must be one, has rows of its own.
    """
    folded = forms.fold_all(words)
    spelled = list(map(forms.unfold, folded))
    word_of = owners(np.fromiter(map(len, spelled), np.int64))
    folded_keys, keys = hashes(folded), word_keys(chain.from_iterable(spelled))
    # Sorted keys are found several times quicker.
    folded_order, order = folded_keys.argsort(), keys.argsort()
    folded_keys, keys, word_of = folded_keys[folded_order], keys[order], word_of[order]
    found = []
    for segment in index.segments:
        joined_keys, joined_rows = segment.derived(_joined_entries, forms)
        places, joined = join(joined_keys, folded_keys)
        spellings, rows = join(segment.entries, keys, keys | CLASS_BITS)
        as_unfolded = order[spellings].argsort(kind="stable")
        places = np.concatenate([folded_order[places], word_of[spellings[as_unfolded]]])
        rows = np.concatenate([joined_rows[joined], rows[as_unfolded]])
        found.append((places, segment.entries[rows], segment.entry_counts(rows)))
    places, entry_keys, counts = map(np.concatenate, zip(*found, strict=True))
    return places, entry_keys, counts


def two_word_spellings(
    index: Index, pack: Pack, words: Collection[str]
) -> dict[str, set[tuple[str, ...]]]:
    """wi-fi for wifi, and file system for filesystem. But "stand by" is no standby."""
    found: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    listed = list(words)
    keys = Hashed.of(map(str.lower, listed)).value
    for segment in index.segments:
        joined_keys, sides = segment.derived(_hyphenated)
        places, rows = join(joined_keys, keys)
        if len(places):
            firsts, lasts = sides[rows].T
            texts = segment.types.forms.tolist(firsts), segment.types.lemmas.tolist(lasts)
            for place, first, last in zip(places.tolist(), *texts, strict=True):
                found[listed[place]].add((first, "-", last))
    if pack.words and pack.phrases.noun_modifiers:
        for word, nouns in _two_nouns(pack.words, listed):
            found[word].add(nouns)
    return found


def _two_nouns(table: WordTable, words: Sequence[str]) -> list[tuple[str, tuple[str, str]]]:
    known = table.rows
    return [
        (word, (first, last))
        for word, lower in zip(words, map(str.lower, words), strict=True)
        for cut in range(MIN_SPACED_PART, len(lower) - MIN_SPACED_PART + 1)
        if (last := lower[cut:]) in known and (first := lower[:cut]) in known
        if table.noun_lemma(first) == first and table.noun_lemma(last)
    ]
