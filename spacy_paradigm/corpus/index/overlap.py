"""Recognise a file that was both renamed and edited, by the text that it still has."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ...util.arrays import Array, find, mix, offsets_of, owners, ranges
from .segment import Segment

SAMPLED_SENTENCES = 200
# An earlier version has at least this share of its text in the new files.
SHARED_TEXT = 0.5
_BLOCK_SENTENCES = 20_000


def later_versions(
    old: Sequence[Segment], digests: Collection[str], new: Sequence[Segment]
) -> dict[str, str]:
    """For those of the old sources `digests` that live on in the new text: the source there."""
    sources, keys, lengths = _sample(old, digests)
    if not sources:
        return {}
    distinct, rows = np.unique(keys, return_inverse=True)
    holders = np.full(len(distinct), "", object)
    for segment in new:
        part_of = owners(np.array([part.sentences for part in segment.parts]))
        part_digests = np.array([part.digest for part in segment.parts], object)
        for start in range(0, len(part_of), _BLOCK_SENTENCES):
            sentences = np.arange(start, min(start + _BLOCK_SENTENCES, len(part_of)))
            places = find(distinct, _keys(segment, sentences))
            holders[places[places >= 0]] = part_digests[part_of[sentences[places >= 0]]]
    shares: dict[str, Counter[str]] = {source: Counter() for source in sources}
    for source, holder, length in zip(sources, holders[rows], lengths, strict=True):
        shares[source][holder] += length
    later = {}
    for source, share in shares.items():
        total, lost = share.total(), share.pop("", 0)
        if total - lost >= SHARED_TEXT * total:
            later[source] = max(share, key=share.__getitem__)
    return later


def _sample(
    segments: Sequence[Segment], digests: Collection[str]
) -> tuple[list[str], list[int], list[int]]:
    """The source, key and length of sentences from all over each source."""
    sizes = Counter[str]()
    for part in (part for segment in segments for part in segment.parts):
        sizes[part.digest] += part.sentences
    sources, keys, lengths = [], [], []
    for segment in segments:
        bounds = offsets_of(np.array([part.sentences for part in segment.parts]))
        for part, start, stop in zip(segment.parts, bounds, bounds[1:], strict=False):
            if part.digest in digests and part.sentences:
                sentences = np.arange(start, stop, sizes[part.digest] // SAMPLED_SENTENCES + 1)
                sources += [part.digest] * len(sentences)
                keys += list(_keys(segment, sentences))
                lengths += _lengths(segment, sentences).tolist()
    return sources, keys, lengths


def _keys(segment: Segment, sentences: Array) -> Array:
    """A hash of each sentence with the one before, since forms and letters share single ones."""
    firsts = offsets_of(np.array([part.sentences for part in segment.parts]))
    before = np.where(np.isin(sentences, firsts), 0, _hashes(segment, np.maximum(sentences - 1, 0)))
    return mix(_hashes(segment, sentences), before)


def _hashes(segment: Segment, sentences: Array) -> Array:
    lengths = _lengths(segment, sentences)
    types = segment.tokens[ranges(segment.sentences[sentences].astype(np.int64), lengths)] >> 1
    return np.add.reduceat(segment.types.form_keys[types], offsets_of(lengths)[:-1])


def _lengths(segment: Segment, sentences: Array) -> Array:
    return (segment.sentences[sentences + 1] - segment.sentences[sentences]).astype(np.int64)
