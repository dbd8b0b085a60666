"""A corpus's terms, and the pairs of them that stand close. Only the teachers label these."""

import numpy as np

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.normalize import CLASS_BITS
from spacy_paradigm.lang.pack import Pack
from spacy_paradigm.terms.extraction import find_terms, mentions_in
from spacy_paradigm.util.arrays import find

from .collector import Collector

MAX_TERMS = 220_000
MAX_GAP = 4
MAX_PAIRS = 500_000
# A term that is this frequent is asked about as often as one of the lists.
FREQUENT, FREQUENT_PROMINENCE = 20, 3


def add_corpus(collector: Collector, index: Index, pack: Pack) -> None:
    # Without general frequencies, the commonest terms come first.
    terms = find_terms(index, pack.with_files({"general": None}), limit=MAX_TERMS)
    terms.sort(key=lambda term: term.key)
    keys = np.array([term.key for term in terms], np.uint64)
    numbers = np.array(
        [collector.term(t.text, FREQUENT_PROMINENCE if t.count >= FREQUENT else 1) for t in terms]
    )
    pairs = []
    for _, found in mentions_in(index, pack):
        found = found.take(np.flatnonzero(find(keys, found.key) >= 0)).longest()
        gaps, rows = found.start[1:] - found.stop[:-1], find(keys, found.key)
        close = np.flatnonzero((gaps > 0) & (gaps <= MAX_GAP))
        # Two of different word classes are rarely related, so a tenth of them will do.
        alike = (found.key[close] ^ found.key[close + 1]) & CLASS_BITS == 0
        close = close[alike | (close % 10 == 0)]
        pairs.append(numbers[np.stack([rows[close], rows[close + 1]], axis=1)])
    distinct = np.unique(np.sort(np.vstack(pairs)) @ [1 << 32, 1])
    drawn = np.random.default_rng(0).permutation(distinct)[:MAX_PAIRS]
    collector.mined += zip((drawn >> 32).tolist(), (drawn & 0xFFFFFFFF).tolist(), strict=True)
