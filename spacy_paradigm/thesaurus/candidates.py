"""The pairs of terms that are worth classifying, each with the grounds for it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import CLASSES
from ..lang.pack import Pack
from ..pairs.pair import Pair
from ..terms.citation import is_broken
from ..terms.extraction import Term
from ..terms.heads import heads_of
from .harvest import Place
from .known import known_pairs
from .neighbours import nearest, term_vectors
from .short_forms import short_forms
from .vocabulary import Vocabulary

# The weightiest first.
REASONS = (
    *("abbreviation", "alias", "variant", "definition", "example", "naming", "part", "bracket"),
    *("head", "contrast", "neighbour", "lexicon", "list", "meeting"),
)
# By these, y is the general term or the whole.
DIRECTED = ("definition", "example", "naming", "part", "head")
WEAK = {"neighbour", "list", "meeting"}
MIN_CHANCE, MIN_SIBLING_CHANCE = 0.4, 0.8
BLOCK_PAIRS = 2000
MAX_HEADS, MAX_HEAD_PAIRS = 2, 40_000
MAX_NEIGHBOUR_PAIRS = 40_000
# Each term's neighbours among all terms, and among those that are known to have kinds.
NEIGHBOURS, GENERAL_NEIGHBOURS = 4, 2
# A user's list is short, so that each of its terms can be tried with more of the others.
LISTED_NEIGHBOURS = 20
# Two shorter words that differ by a letter are seldom the same word.
MIN_VARIANT_CHARS = 6


@dataclass(slots=True)
class Candidate:
    """`grounds` counts how often each reason spoke for the pair, and `against` for its reverse.

    `place` is a sentence that shows the pair, if one does.
    """

    x: Term
    y: Term
    place: Place | None
    grounds: Counter[str] = field(default_factory=Counter)
    against: int = 0

    @property
    def reason(self) -> str:
        return next(iter(self.grounds))

    @property
    def is_settled(self) -> bool:
        """Whether the two are names of one thing by their form alone."""
        return self.reason == "abbreviation" or self.x.key == self.y.key

    def swapped(self) -> "Candidate":
        return replace(self, x=self.y, y=self.x, place=self.place and self.place.swapped())

    @property
    def pair(self) -> Pair:
        return Pair(self.x.text, self.y.text, pos=self.x.pos if self.x.pos == self.y.pos else None)


Ground = tuple[Term, Term, str, int, Place | None]


def find_candidates(index: Index, vocabulary: Vocabulary) -> list[Candidate]:
    """Each pair once, in the order that its weightiest reason gives it."""
    grounds: list[Ground] = [
        (short, long, "abbreviation", seen.count, seen.place)
        for short, long, seen in short_forms(index, vocabulary)
    ]
    by_key = vocabulary.by_key
    for (x_key, y_key, reason), seen in vocabulary.found.stated.items():
        grounds.append((by_key[x_key], by_key[y_key], reason, seen.count, seen.place))
    grounds += [*_heads(vocabulary), *_variants(vocabulary), *_respellings(vocabulary)]
    general = Counter(y.key for _, y, reason, _, _ in grounds if reason in DIRECTED)
    grounds += _neighbours(vocabulary, general)
    grounds += [(x, y, "lexicon", 1, None) for x, y in known_pairs(vocabulary)]

    fold = vocabulary.pack.forms.fold
    found: dict[frozenset[str], Candidate] = {}
    grounds.sort(key=lambda ground: (REASONS.index(ground[2]), -ground[3]))
    for x, y, reason, count, place in grounds:
        names = fold(x.text), fold(y.text)
        if names[0] != names[1] or reason == "variant" and x.key == y.key and x.text != y.text:
            candidate = found.setdefault(frozenset(names), Candidate(x, y, place))
            if reason in DIRECTED and fold(candidate.x.text) != names[0]:
                candidate.against += count
            else:
                candidate.grounds[reason] += count
    return list(found.values())


def promising(candidates: Sequence[Candidate], pack: Pack) -> list[Candidate]:
    """Most neighbours and items of lists are unrelated, which the encoder alone tells quickly."""
    if not (encoder := pack.encoder):
        return list(candidates)
    kept = [c for c in candidates if not c.grounds.keys() <= WEAK]
    weak = [c for c in candidates if c.grounds.keys() <= WEAK]
    columns = [encoder.labels.index(label) for label in ("unrelated", "cohyponym")]
    for start in range(0, len(weak), BLOCK_PAIRS):
        block = weak[start : start + BLOCK_PAIRS]
        chances = encoder.read([(c.x.text, c.y.text) for c in block]).probabilities[:, columns]
        for candidate, (unrelated, sibling) in zip(block, chances.tolist(), strict=True):
            is_sibling = "list" in candidate.grounds and sibling >= MIN_SIBLING_CHANCE
            if is_sibling or 1 - unrelated - sibling >= MIN_CHANCE:
                kept.append(candidate)
    return kept


def _heads(vocabulary: Vocabulary) -> list[Ground]:
    found: list[Ground] = []
    for term in sorted(vocabulary.terms, key=lambda term: -term.keyness):
        if term.pos == "NOUN" and len(found) < MAX_HEAD_PAIRS:
            heads = (
                vocabulary.lookup(text, "NOUN") for text in heads_of(term.text, vocabulary.pack)
            )
            found += [(term, head, "head", 1, None) for head in heads if head][:MAX_HEADS]
    return found


def _variants(vocabulary: Vocabulary) -> Iterator[Ground]:
    """Terms that differ by one inner letter, or by the order of their words: tumour and tumor."""
    by_words: dict[Hashable, list[Term]] = defaultdict(list)
    for term in vocabulary.terms:
        text = term.text
        if len(text) >= MIN_VARIANT_CHARS:
            shorter = (
                text[:n] + text[n + 1 :] for n in range(1, len(text) - 1) if text[n].islower()
            )
            for other in dict.fromkeys(vocabulary.lookup(typed, term.pos) for typed in shorter):
                if other and other is not term:
                    yield term, other, "variant", 1, None
        words = frozenset(_words(text))
        yield from ((term, other, "variant", 1, None) for other in by_words[words][:1])
        by_words[words].append(term)


def _respellings(vocabulary: Vocabulary) -> Iterator[Ground]:
    """A term's forms that a search engine takes for other words: "file system", "filesystem"."""
    fold = vocabulary.pack.forms.fold
    for term in vocabulary.terms:
        for text in term.variants if term.pos == "NOUN" else ():
            is_respelled = fold(text) == fold(term.text) and _words(text) != _words(term.text)
            if is_respelled and not (vocabulary.pack.phrases.declined and is_broken(text)):
                yield replace(term, text=text, variants=()), term, "variant", 1, None
                break


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").replace("_", " ").split()


def _neighbours(vocabulary: Vocabulary, general: Counter[int]) -> list[Ground]:
    terms = vocabulary.terms
    vectors = term_vectors(terms, vocabulary.pack)
    classes = np.array([term.pos for term in terms])
    has_kinds = np.array([general[term.key] > 1 for term in terms], bool)
    found: list[tuple[int, int, float]] = []
    for word_class in CLASSES:
        rows = np.flatnonzero(classes == word_class)
        found += nearest(
            vectors, rows, rows, LISTED_NEIGHBOURS if vocabulary.is_listed else NEIGHBOURS
        )
        found += nearest(vectors, rows, rows[has_kinds[rows]], GENERAL_NEIGHBOURS)
    closest = {(min(a, b), max(a, b)): cosine for a, b, cosine in found}
    best = sorted(closest, key=lambda rows: -closest[rows])[:MAX_NEIGHBOUR_PAIRS]
    return [(terms[a], terms[b], "neighbour", 1, None) for a, b in best]
