"""Tell real words from made-up ones, about which an encoder would only guess."""

from collections.abc import Sequence

import numpy as np

from ..lang.normalize import word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, owners
from .typed import split_words

# A new word is taken for real if it begins or ends with a known one of so many letters.
MIN_PART = 6
# Or if it joins two common words, as doorbell does.
COMMON_RANK, MIN_HALF = 20_000, 3
MAX_SHORT_FORM, MAX_WORD = 3, 60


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
            or _is_short_form(words[row])
            or any(pack.forms.splits(words[row]))
            or _joins_common_words(word, pack)
            or vocabulary.contains(word_keys(parts)).any()
        )
    sizes = np.array([len(term) for term in split])
    return np.bincount(owners(sizes), known, len(terms)) / sizes


def _is_short_form(word: str) -> bool:
    return word.isupper() and len(word) <= MAX_SHORT_FORM


def _joins_common_words(word: str, pack: Pack) -> bool:
    def is_common(half: str) -> bool:
        return len(half) >= MIN_HALF and 0 <= pack.vectors.row(half) < COMMON_RANK

    return any(is_common(word[:cut]) and is_common(word[cut:]) for cut in range(len(word)))
