"""The terms that a draft relates: those of the corpus, or those of a user's list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import TERM_CLASSES
from ..lang.pack import Pack
from ..terms.entries import addresses, lengths, resolve
from ..terms.extraction import count_mentions, describe, ranked_terms
from ..terms.mentions import Mentions
from ..terms.term import Term
from ..util.arrays import find, owners
from .harvest import Harvest, harvest

# The terms with the highest keyness, and the commonest, among which are the general ones and the
# everyday words for the others.
MAX_KEY_TERMS, MAX_COMMON_TERMS = 25_000, 65_000
# The pairs of a kind of statement that are taken, the most often stated first.
MAX_STATED_PAIRS, MAX_CLOSE_PAIRS = 40_000, 10_000
CLOSE = ("list", "meeting")


@dataclass
class Vocabulary:
    """`terms` are those to relate. `by_key` also has the rare ones that a statement introduces."""

    pack: Pack
    terms: list[Term]
    by_key: dict[int, Term]
    found: Harvest
    is_listed: bool

    def lookup(self, text: str, pos: str) -> Term | None:
        return self._by_text.get((self.pack.forms.fold(text), pos))

    @cached_property
    def _by_text(self) -> dict[tuple[str, str], Term]:
        fold, ordered = self.pack.forms.fold, sorted(self.terms, key=lambda term: term.count)
        variants = {(fold(text), term.pos): term for term in ordered for text in term.variants}
        return variants | {(fold(term.text), term.pos): term for term in ordered}


def corpus_vocabulary(index: Index, pack: Pack, meetings: bool) -> Vocabulary:
    counts = count_mentions(index, pack)
    ranked = ranked_terms(index, pack, counts)
    commonest = ranked[np.argsort(-counts.total[ranked], kind="stable")[:MAX_COMMON_TERMS]]
    chosen = counts.keys[np.union1d(ranked[:MAX_KEY_TERMS], commonest)]
    known = np.sort(counts.keys[ranked])

    def select(segment: Segment, offset: int, size: int, mentions: Mentions) -> Mentions:
        return mentions.take(np.flatnonzero(find(known, mentions.key) >= 0))

    found = harvest(index, pack, select, closed=False, meetings=meetings)
    _limit(found, chosen.tolist())
    stated = np.array([key for x, y, _ in found.stated for key in (x, y)], np.uint64)
    by_key = describe(index, pack, counts, np.union1d(chosen, stated))
    terms = {by_key[key].key: by_key[key] for key in chosen.tolist()}
    # A singular may be too rare to have an example of its own.
    found.examples = {by_key[k].key: found.examples[k] for k in chosen.tolist()} | found.examples
    return Vocabulary(pack, list(terms.values()), by_key, found, False)


def listed_vocabulary(index: Index, pack: Pack, listed: Sequence[str]) -> Vocabulary:
    """The listed terms that the corpus has, as they were typed."""
    # Of two spellings of one entry, the first is kept.
    resolved = resolve(index, pack, [(text, text, None) for text in listed[::-1]])
    distinct = [found for found in {r.x.shapes: r for r in resolved}.values() if found.x.frequency]
    entries, terms = [found.x for found in distinct], []
    for number, (entry, _, pos) in enumerate(distinct):
        key = number << 2 | TERM_CLASSES.index(pos or "NOUN")
        terms.append(Term(entry.text, pos or "NOUN", entry.frequency, 1.0, (), key))
    keys = np.array([term.key for term in terms], np.uint64)

    def mentions_in(segment: Segment) -> Mentions:
        places = addresses(segment, entries)
        numbers = owners(np.array([len(found) for found in places], np.int64))
        joined = np.concatenate([np.zeros(0, np.uint32), *places])
        start, sizes = segment.positions(joined), lengths(segment, entries, numbers, joined)
        return Mentions(start, start + sizes, keys[numbers], sizes, np.ones(len(start), bool))

    by_segment = {segment: mentions_in(segment) for segment in index.segments}

    def select(segment: Segment, offset: int, size: int, mentions: Mentions) -> Mentions:
        wanted = by_segment[segment].shifted(-offset)
        return wanted.take(np.flatnonzero((wanted.start >= 0) & (wanted.stop <= size)))

    found = harvest(index, pack, select, closed=True, meetings=True)
    _limit(found, keys.tolist())
    return Vocabulary(pack, terms, {term.key: term for term in terms}, found, True)


def _limit(found: Harvest, chosen: Iterable[int]) -> None:
    """Keep the pairs that are stated most often and have the most chosen terms."""
    wanted, stated = set(chosen), found.stated
    ranked = sorted(
        stated, key=lambda k: -stated[k].count * ((k[0] in wanted) + (k[1] in wanted) + 1)
    )
    close = [key for key in ranked if key[2] in CLOSE and key[0] in wanted and key[1] in wanted]
    outright = [key for key in ranked if key[2] not in CLOSE]
    found.stated = {k: stated[k] for k in outright[:MAX_STATED_PAIRS] + close[:MAX_CLOSE_PAIRS]}
