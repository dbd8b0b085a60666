"""The terms that a corpus uses next to a term, or builds on it."""

from collections import Counter

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import OFFSET_BITS
from ..lang.pack import Pack
from ..util.arrays import offsets_of, ranges, renumber
from .entries import Entry, addresses
from .mentions import MentionFinder

SAMPLES = 200
MAX_GAP = 5


def nearby_terms(
    index: Index, pack: Pack, entry: Entry, word_class: int | None, n: int
) -> list[str]:
    """As written: those that stand close unusually often, in a sample of the term's sentences."""
    strengths = Counter[int]()
    spellings: dict[int, str] = {}
    for segment in index.segments:
        found = addresses(segment, [entry])[0][:: entry.frequency // SAMPLES + 1]
        if not len(found):
            continue
        # Each place gets a copy of its sentence, so that a mention is near one place only.
        starts = segment.sentences[found >> OFFSET_BITS].astype(np.int64)
        sizes = segment.sentences[(found >> OFFSET_BITS) + 1] - starts
        tokens, bounds = segment.tokens[ranges(starts, sizes)], offsets_of(sizes)[:-1]
        used, rows = renumber(tokens >> 1)
        types = segment.types.take(used)
        mentions = MentionFinder(types, pack).find(rows << 1 | tokens & 1, bounds)
        own = (bounds + segment.positions(found) - starts)[
            bounds.searchsorted(mentions.start, "right") - 1
        ]
        gaps = np.maximum(mentions.start - own - entry.size, own - mentions.stop)
        builds_on = (mentions.stop == own + entry.size) & (mentions.start < own)
        wanted = builds_on | (gaps > 0) & (gaps <= MAX_GAP) & mentions.whole
        if word_class is not None:
            wanted &= mentions.key & np.uint64(3) == word_class
        mentions, gaps = mentions.take(np.flatnonzero(wanted)), np.maximum(gaps[wanted], 1)
        # A phrase is at most as frequent as the rarer of its ends.
        ends = types.entry_keys[rows[np.stack([mentions.start, mentions.stop - 1])]]
        weights = (index.counts(ends).min(axis=0) + 20.0) ** -0.5 / np.sqrt(gaps)
        forms = np.array(types.forms.tolist(), object)[rows] + np.where(tokens & 1, " ", "").astype(
            object
        )
        columns = mentions.key.tolist(), mentions.start.tolist(), mentions.stop.tolist(), weights
        for key, start, stop, weight in zip(*columns, strict=True):
            strengths[key] += weight
            spellings[key] = max(spellings.get(key, ""), "".join(forms[start:stop]).rstrip())
    return [spellings[key] for key, _ in strengths.most_common(n)]
