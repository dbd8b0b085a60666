"""A corpus's terms, ranked by how much more often it uses them than general text does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array, find, join, mix, offsets_of, ranges
from ..util.storage import State
from .citation import Spelling, cite
from .mentions import Mentions
from .plurals import merge_plurals
from .scanning import blocks_of, segment_mentions
from .term import Term
from .variants import is_variant

# Bounds the table of counts: beyond it, the rarest candidates are forgotten.
MAX_COUNTED = 4_000_000
MAX_SPELLINGS = 12
# All but a common noun must stand outside longer terms in this share of its places.
MIN_WHOLE_SHARE = 0.04
# A phrase's first word must stand before the rest so many times more often than by chance.
MIN_COHESION = 12
# Less will do for one that stands on its own so often, since a field's own words are all frequent.
# A stretch that is no plain noun phrase needs both this count and the full cohesion.
MIN_ESTABLISHED, MIN_ESTABLISHED_COHESION = 5, 2
# Added to both frequencies per million tokens, so that rare words do not lead (Kilgarriff 2009).
KEYNESS_SMOOTHING = 1.0
# A general count is stored as a byte: this many steps for each doubling.
STEPS_PER_DOUBLING = 8


class Counts(NamedTuple):
    """Sorted term keys, and what is summed for each. Each: (terms,).

    `chance` sums, over a phrase's places, the share of all tokens that its first word has; `rest`
    sums the share that its last word has. `plain` counts the places of a plain noun phrase or word.
    """

    keys: Array
    total: Array
    whole: Array
    chance: Array
    rest: Array
    plain: Array

    def merged(self, *others: "Counts") -> "Counts":
        keys, *columns = map(np.concatenate, zip(self, *others, strict=True))
        keys, same = np.unique(keys, return_inverse=True)
        sums = [np.bincount(same, column, len(keys)).astype(np.float32) for column in columns]
        kept = np.sort(np.argsort(-sums[0], kind="stable")[:MAX_COUNTED])
        return Counts(keys[kept], *(column[kept] for column in sums))


def mentions_in(index: Index, pack: Pack) -> Iterator[tuple[Segment, Mentions]]:
    return ((s, found) for s in index.segments for found in segment_mentions(s, pack))


def count_mentions(index: Index, pack: Pack) -> Counts:
    counts = Counts(np.zeros(0, np.uint64), *np.zeros((5, 0), np.float32))
    for segment in index.segments:
        shares = (index.counts(segment.types.entry_keys) / index.n_tokens).astype(np.float32)
        waiting = []
        for _, tokens, _, plain, found in blocks_of(segment, pack):
            first, last = tokens[found.start] >> 1, tokens[found.stop - 1] >> 1
            is_noun = (found.words == 1) & (segment.types.pos[last] == CODES["NOUN"])
            counted = Counts(
                keys=found.key,
                total=np.ones(len(first), np.float32),
                whole=found.whole | is_noun,
                chance=shares[first] * (found.words > 1),
                rest=shares[last],
                plain=np.arange(len(first)) < len(plain.key),
            )
            waiting.append(counted.merged())
            if sum(len(block.keys) for block in waiting) > MAX_COUNTED:
                counts, waiting = counts.merged(*waiting), []
        counts = counts.merged(*waiting)
    return counts


def general_frequencies(index: Index, pack: Pack, min_count: int) -> State:
    """What a pack keeps of a general corpus: half of each term's key, and its count."""
    counts = count_mentions(index, pack)
    kept = counts.total >= min_count
    steps = np.log2(counts.total[kept]) * STEPS_PER_DOUBLING
    keys = (counts.keys[kept] >> np.uint64(32)).astype(np.uint32)
    return {"tokens": index.n_tokens, "keys": keys, "steps": steps.round().astype(np.uint8)}


def keyness(keys: Array, counts: Array, n_tokens: int, pack: Pack) -> Array:
    general, table = np.zeros(len(keys)), pack.general
    if table:
        # This half of a key has no word class, so a word's classes count together.
        places, rows = join(table["keys"], (keys >> np.uint64(32)).astype(np.uint32))
        found = 2 ** (table["steps"][rows] / STEPS_PER_DOUBLING)
        general = np.bincount(places, found, len(keys)) * 1e6 / table["tokens"]
    return (counts * 1e6 / n_tokens + KEYNESS_SMOOTHING) / (general + KEYNESS_SMOOTHING)


def usual_min_count(index: Index) -> int:
    """Once in a page, twice in a chapter, and three times in anything longer."""
    return 1 + (index.n_tokens > 2000) + (index.n_tokens > 200_000)


def find_terms(
    index: Index, pack: Pack, *, min_count: int | None = None, limit: int | None = None
) -> list[Term]:
    """The terms with the highest keyness, highest first."""
    counts = count_mentions(index, pack)
    # Twice as many are described, since some turn out to be forms of others.
    rows = ranked_terms(index, pack, counts, min_count)[: limit and 2 * limit]
    merged = merge_plurals(describe(index, pack, counts, counts.keys[rows]), pack)
    return [term for key, term in merged.items() if key == term.key][:limit]


def ranked_terms(index: Index, pack: Pack, counts: Counts, min_count: int | None = None) -> Array:
    """The rows of the counts that are terms, the highest keyness first."""
    keys, total, whole, chance, rest, plain = counts
    expected = chance / total * rest / total * index.n_tokens
    # In a short text every word is frequent, so chance says little.
    is_established = np.minimum(whole, plain) >= MIN_ESTABLISHED
    cohesion = np.where(is_established, MIN_ESTABLISHED_COHESION, MIN_COHESION)
    cohesive = total >= np.minimum(cohesion * expected, rest / total * index.n_tokens / 2)
    least = min_count or usual_min_count(index)
    frequent = (plain >= least) | (total >= max(least, MIN_ESTABLISHED))
    rows = np.flatnonzero(frequent & cohesive & (whole >= MIN_WHOLE_SHARE * total))
    return rows[np.argsort(-keyness(keys[rows], total[rows], index.n_tokens, pack), kind="stable")]


def describe(index: Index, pack: Pack, counts: Counts, keys: Array) -> list[Term]:
    """The term of each key, which must be that of a mention in the corpus."""
    if not len(keys):
        return []
    rows = find(counts.keys, keys)
    totals = np.where(rows >= 0, counts.total[rows], 1)
    scores = keyness(keys, totals, index.n_tokens, pack)
    spellings, terms = _spellings(index, pack, np.sort(keys)), []
    for key, count, score in zip(keys.tolist(), totals.tolist(), scores.tolist(), strict=True):
        pos = TERM_CLASSES[key & 3]
        text = cite(spellings[key], pos, pack)
        variants = _variants(spellings[key], text, pos, pack)
        terms.append(Term(text, pos, round(count), round(score, 2), variants, key))
    return terms


def _variants(spellings: Sequence[Spelling], text: str, pos: str, pack: Pack) -> tuple[str, ...]:
    """Capitals alone make no variant."""
    found = {text.lower(): text}
    for spelling in sorted(spellings, key=lambda spelling: spelling.opens_sentence):
        if is_variant(spelling.text, text, pos, pack):
            found.setdefault(spelling.text.lower(), spelling.text)
    return tuple(found.values())[1:]


def _spellings(index: Index, pack: Pack, keys: Array) -> dict[int, list[Spelling]]:
    """The commonest ways in which each of the sorted keys is written."""
    counted: dict[int, dict[tuple, int]] = defaultdict(lambda: defaultdict(int))
    for segment in index.segments:
        tables = [
            _distinct_spellings(segment, found.take(np.flatnonzero(find(keys, found.key) >= 0)))
            for found in segment_mentions(segment, pack)
        ]
        identities, key, start, stop, opens, counts = map(np.concatenate, zip(*tables, strict=True))
        _, first, same = np.unique(identities, return_index=True, return_inverse=True)
        sizes = (stop - start)[first]
        tokens = segment.tokens[ranges(start[first], sizes)]
        spaced = tokens & 1
        spaced[sizes.cumsum() - 1] = 0
        forms = segment.types.forms.tolist(tokens >> 1)
        words = [form + " " * space for form, space in zip(forms, spaced.tolist(), strict=True)]
        lemmas, bounds = segment.types.lemmas.tolist(tokens >> 1), offsets_of(sizes).tolist()
        columns = key[first].tolist(), opens[first].tolist(), np.bincount(same, counts).tolist()
        for term, opening, count, a, b in zip(*columns, bounds, bounds[1:], strict=False):
            counted[term][tuple(words[a:b]), tuple(lemmas[a:b]), opening] += int(count)
    return {
        key: [
            Spelling(words, lemmas, count, opening)
            for (words, lemmas, opening), count in sorted(found.items(), key=lambda item: -item[1])
        ][:MAX_SPELLINGS]
        for key, found in counted.items()
    }


def _distinct_spellings(segment: Segment, found: Mentions) -> tuple[Array, ...]:
    """(identity, key, start, stop, opens a sentence, count) of one mention of each spelling."""
    sizes = found.stop - found.start
    places = ranges(found.start, sizes)
    hashes = mix(
        segment.types.identities[segment.tokens[places] >> 1], places - found.start.repeat(sizes)
    )
    sums = np.diff(np.append(np.uint64(0), hashes.cumsum())[offsets_of(sizes)])
    opens = find(segment.sentences, found.start.astype(np.uint32)) >= 0
    spelled = mix(mix(sums, opens), found.key)
    identities, first, counts = np.unique(spelled, return_index=True, return_counts=True)
    return identities, found.key[first], found.start[first], found.stop[first], opens[first], counts
