"""The pairs that no sentence states: neighbours in meaning, and the pairs of the lexicon.

A corpus has millions of them, so only the most promising are classified.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..lang.encoder import TermEncoder
from ..terms.term import Term
from ..util.arrays import Array
from .known import known_pairs
from .neighbours import near_pairs, parent_pairs
from .vocabulary import Vocabulary

# How many terms of like meaning, and how many likely parents, are sought for each term.
NEIGHBOURS, PARENTS = 14, 8
# Where the encoder cannot sift them, fewer must do. A user's list is short, and allows more.
UNSIFTED_NEIGHBOURS, LISTED_NEIGHBOURS = 4, 20
MAX_PAIRS, PAIRS_PER_TERM = 60_000, 2
MIN_CHANCE = 0.4
# What speaks for a pair, beside the cosine of its terms: the log odds of its likeliest close
# label, that the lexicon has it, each term that the pack has, and the log count of the rarer one.
ODDS_WEIGHT, LISTED_WEIGHT, KNOWN_WEIGHT, COUNT_WEIGHT = 0.05, 0.25, 0.1, 0.05
# A term that is this frequent is established.
ENOUGH_COUNT = 20
BLOCK_PAIRS = 4000
_ROW_BITS = 32


def unstated_pairs(
    vocabulary: Vocabulary, stated: Iterable[tuple[Term, Term]], encoder: TermEncoder | None
) -> Iterator[tuple[Term, Term, str]]:
    """(x, y, reason). `encoder` sifts them. Pairs that are `stated` anyway take up no room."""
    terms, pack = vocabulary.terms, vocabulary.pack
    texts, rows = [term.text for term in terms], {term.key: n for n, term in enumerate(terms)}

    def keys_of(pairs: Iterable[tuple[Term, Term]]) -> Array:
        both = [(rows[x.key], rows[y.key]) for x, y in pairs if x.key in rows and y.key in rows]
        return _keys(np.array(both, np.int64).reshape(-1, 2))

    means = pack.encoder.means(texts) if pack.encoder else pack.vectors.lookup(texts)
    vectors = pack.encoder.vectors(means) if pack.encoder else means
    if encoder:
        parents = parent_pairs(terms, encoder.parent_vectors(means), vectors, PARENTS)
        near = _keys(np.vstack([near_pairs(terms, vectors, NEIGHBOURS), parents]))
    else:
        n = LISTED_NEIGHBOURS if vocabulary.is_listed else UNSIFTED_NEIGHBOURS
        near = _keys(near_pairs(terms, vectors, n))
    listed, taken = keys_of(known_pairs(vocabulary)), keys_of(stated)

    keys = np.setdiff1d(np.append(near, listed), taken)
    pairs, is_listed = _pairs(keys), np.isin(keys, listed)
    blocks = np.array_split(pairs, 1 + len(pairs) // BLOCK_PAIRS)
    cosines = np.concatenate([vectors[block].prod(axis=1).sum(axis=1) for block in blocks])
    worth = cosines + LISTED_WEIGHT * is_listed + _establishment(vocabulary, pairs)
    is_possible, room = (cosines > 0) | is_listed, MAX_PAIRS
    if encoder:
        chances = np.concatenate([_closeness(encoder, means[block]) for block in blocks])
        worth += ODDS_WEIGHT * np.log(chances / (1 - chances))
        is_possible, room = chances >= MIN_CHANCE, min(room, PAIRS_PER_TERM * len(terms))
    best = keys[is_possible][np.argsort(-worth[is_possible], kind="stable")[:room]]

    for reason, found in ("neighbour", near), ("lexicon", listed):
        kept = _pairs(np.intersect1d(found, np.append(best, taken)))
        yield from ((terms[x], terms[y], reason) for x, y in kept.tolist())


def _closeness(encoder: TermEncoder, means: Array) -> Array:
    """The chance, at a glance, of each pair's likeliest close label. means: (pairs, 2, width)."""
    is_close = ~np.isin(encoder.labels, ["unrelated", "cohyponym"])
    return encoder.glance(means[:, 0], means[:, 1])[:, is_close].max(axis=1).clip(1e-3, 1 - 1e-3)


def _establishment(vocabulary: Vocabulary, pairs: Array) -> Array:
    """Rare phrases have many near copies, whose pairs are right but of use to nobody."""
    pack, terms = vocabulary.pack, vocabulary.terms
    is_known = np.array([pack.knows(term.text) for term in terms], bool)
    counts = np.array([min(term.count, ENOUGH_COUNT) for term in terms], np.int64)
    rarer = counts[pairs].min(axis=1)
    return KNOWN_WEIGHT * is_known[pairs].sum(axis=1) + COUNT_WEIGHT * np.log(rarer)


def _keys(pairs: Array) -> Array:
    """One number for each distinct pair of rows, whatever their order."""
    return np.unique(pairs.min(axis=1) << _ROW_BITS | pairs.max(axis=1))


def _pairs(keys: Array) -> Array:
    return np.stack(np.divmod(keys, 1 << _ROW_BITS), axis=1)
