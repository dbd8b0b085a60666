"""A corpus's terms, ranked by how much more often it uses them than general text does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array, find, join
from ..util.storage import State
from .citation import cite
from .classes import other_class
from .genders import corpus_genders
from .mentions import Mentions
from .scanning import blocks_of, segment_mentions
from .spelling import Spelling, usual_spelling
from .term import Term
from .twins import merge_twins
from .variants import is_variant
from .written import spellings_of

# Bounds the table of counts: beyond it, the rarest candidates are forgotten.
MAX_COUNTED = 4_000_000
# All but a common noun must stand outside longer terms in this share of its places.
MIN_WHOLE_SHARE = 0.04
# In this share of its places, or in so many, nothing may suggest that it is a fragment.
MIN_SOUND_SHARE, ENOUGH_SOUND = 0.2, 5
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
    sums the share that its last word has. `plain` counts the places of a plain noun phrase or word,
    and `sound` those where it does not look like a fragment.
    """

    keys: Array
    total: Array
    whole: Array
    chance: Array
    rest: Array
    plain: Array
    sound: Array

    def merged(self, *others: "Counts") -> "Counts":
        keys, *columns = map(np.concatenate, zip(self, *others, strict=True))
        keys, same = np.unique(keys, return_inverse=True)
        sums = [np.bincount(same, column, len(keys)).astype(np.float32) for column in columns]
        kept = np.sort(np.argsort(-sums[0], kind="stable")[:MAX_COUNTED])
        return Counts(keys[kept], *(column[kept] for column in sums))


def mentions_in(index: Index, pack: Pack) -> Iterator[tuple[Segment, Mentions]]:
    return ((s, found) for s in index.segments for found in segment_mentions(s, pack))


def count_mentions(index: Index, pack: Pack) -> Counts:
    counts = Counts(np.zeros(0, np.uint64), *np.zeros((6, 0), np.float32))
    for segment in index.segments:
        shares = (index.counts(segment.types.entry_keys) / index.n_tokens).astype(np.float32)
        waiting = []
        for _, tokens, starts, plain, found, fragments in blocks_of(segment, pack):
            first, last = tokens[found.start] >> 1, tokens[found.stop - 1] >> 1
            is_noun = (found.words == 1) & (segment.types.pos[last] == CODES["NOUN"])
            counted = Counts(
                keys=found.key,
                total=np.ones(len(first), np.float32),
                whole=found.whole | is_noun,
                chance=shares[first] * (found.words > 1),
                rest=shares[last],
                plain=np.arange(len(first)) < len(plain.key),
                sound=~fragments.find(tokens, starts, found),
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
    merged = describe(index, pack, counts, counts.keys[rows])
    return [term for key, term in merged.items() if key == term.key][:limit]


def ranked_terms(index: Index, pack: Pack, counts: Counts, min_count: int | None = None) -> Array:
    """The rows of the counts that are terms, the highest keyness first."""
    keys, total, whole, chance, rest, plain, sound = counts
    expected = chance / total * rest / total * index.n_tokens
    # In a short text every word is frequent, so chance says little.
    is_established = np.minimum(whole, plain) >= MIN_ESTABLISHED
    cohesion = np.where(is_established, MIN_ESTABLISHED_COHESION, MIN_COHESION)
    cohesive = total >= np.minimum(cohesion * expected, rest / total * index.n_tokens / 2)
    least = min_count or usual_min_count(index)
    frequent = (plain >= least) | (total >= max(least, MIN_ESTABLISHED))
    is_sound = sound >= np.minimum(MIN_SOUND_SHARE * total, ENOUGH_SOUND)
    rows = np.flatnonzero(frequent & cohesive & is_sound & (whole >= MIN_WHOLE_SHARE * total))
    return rows[np.argsort(-keyness(keys[rows], total[rows], index.n_tokens, pack), kind="stable")]


def describe(index: Index, pack: Pack, counts: Counts, keys: Array) -> dict[int, Term]:
    """The term of each key, which must be that of a mention. Several keys may lead to one term."""
    if not len(keys):
        return {}
    rows = find(counts.keys, keys)
    totals = np.where(rows >= 0, counts.total[rows], 1)
    scores = keyness(keys, totals, index.n_tokens, pack)
    spellings, genders = spellings_of(index, pack, np.sort(keys)), corpus_genders(index, pack)
    terms, guessed = [], set()
    for key, count, score in zip(keys.tolist(), totals.tolist(), scores.tolist(), strict=True):
        pos, written = TERM_CLASSES[key & 3], spellings[key]
        text = cite(written, pos, pack, genders)
        if other := other_class(text, pos, written, pack):
            guessed.add(key)
            # A lemma that was made for another class is of no use.
            if other != pos and not (other == "VERB" and "-" in text):
                usual = usual_spelling(written, pack)
                text = usual.text if other == "NOUN" else usual.text.lower()
            elif other != pos:
                text = cite(written, other, pack)
            pos = other
        variants = _variants(written, text, pos, pack)
        terms.append(Term(text, pos, round(count), round(score, 2), variants, key))
    return merge_twins(terms, guessed, pack)


def _variants(spellings: Sequence[Spelling], text: str, pos: str, pack: Pack) -> tuple[str, ...]:
    """Capitals alone make no variant."""
    found = {text.lower(): text}
    for spelling in sorted(spellings, key=lambda spelling: spelling.opens_sentence):
        if is_variant(spelling.text, text, pos, pack):
            found.setdefault(spelling.text.lower(), spelling.text)
    return tuple(found.values())[1:]
