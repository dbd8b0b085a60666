"""Tell real words from made-up ones, about which an encoder would only guess."""

from collections.abc import Sequence

import numpy as np

from ..lang.normalize import word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, owners
from .typed import split_words

# A new word is taken for real if it begins or ends with a known one of so many letters.
MIN_PART = 7
MAX_WORD = 60


def familiar_shares(terms: Sequence[str], pack: Pack) -> Array:
    """For each term, the share of its words that the encoder has met, or that are made of such."""
    assert pack.encoder is not None
    vocabulary, fold = pack.encoder.vocabulary, pack.forms.fold
    split = [split_words(term) for term in terms]
    words = [word for term in split for word in term]
    known = vocabulary.contains(word_keys(map(fold, words)))
    for row in np.flatnonzero(~known).tolist():
        word = fold(words[row])[:MAX_WORD]
        parts = [
            part for size in range(MIN_PART, len(word)) for part in (word[:size], word[-size:])
        ]
        known[row] = (
            pack.vectors.row(words[row]) >= 0
            or any(pack.forms.splits(words[row]))
            or vocabulary.contains(word_keys(parts)).any()
        )
    sizes = np.array([len(term) for term in split])
    return np.bincount(owners(sizes), known, len(terms)) / sizes
