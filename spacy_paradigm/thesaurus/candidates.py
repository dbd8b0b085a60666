"""The pairs of terms that are worth classifying, each with the grounds for it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress

from ..corpus.index import Index
from ..lang.encoder import TermEncoder
from ..pairs.pair import Pair
from ..terms.heads import heads_of
from ..terms.spelling import is_broken
from ..terms.term import Term
from .harvest import Place
from .short_forms import short_forms
from .unstated import MIN_CHANCE, unstated_pairs
from .vocabulary import Vocabulary

# The weightiest first.
REASONS = (
    *("abbreviation", "alias", "variant", "definition", "example", "naming", "part", "bracket"),
    *("head", "contrast", "neighbour", "lexicon", "list", "meeting"),
)
# By these, y is the general term or the whole.
DIRECTED = ("definition", "example", "naming", "part", "head")
WEAK = {"list", "meeting"}
MIN_SIBLING_CHANCE = 0.8
MAX_HEADS, MAX_HEAD_PAIRS = 2, 35_000
# Beyond this keyness, a term is the domain's own, however frequent it is.
MAX_KEYNESS = 100
# Two shorter words that differ by a letter are seldom the same word.
MIN_VARIANT_CHARS = 6
# Two identifiers with the same letters are seldom one thing: F_LOCK and flock.
_CODE = re.compile(r"_|[a-z][A-Z.]|[A-Z]{2}[a-z]{2}|\b[A-Z]-[a-z]\b")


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


def find_candidates(index: Index, vocabulary: Vocabulary, *, sift: bool = False) -> list[Candidate]:
    """Each pair once, in the order that its weightiest reason gives it.

    With `sift`, pairs that nothing states are left out unless the encoder finds them promising.
    """
    grounds: list[Ground] = [
        (short, long, "abbreviation", seen.count, seen.place)
        for short, long, seen in short_forms(index, vocabulary)
    ]
    by_key = vocabulary.by_key
    for (x_key, y_key, reason), seen in vocabulary.found.stated.items():
        grounds.append((by_key[x_key], by_key[y_key], reason, seen.count, seen.place))
    grounds += [*_heads(vocabulary), *_variants(vocabulary), *_respellings(vocabulary)]
    pack = vocabulary.pack
    encoder = pack.encoder if sift and pack.encoder and pack.encoder.can_glance else None
    stated = [(x, y) for x, y, reason, _, _ in grounds if reason not in WEAK]
    grounds += [(*found, 1, None) for found in unstated_pairs(vocabulary, stated, encoder)]

    fold = pack.forms.fold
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
    return _promising(list(found.values()), encoder) if encoder else list(found.values())


def _promising(candidates: list[Candidate], encoder: TermEncoder) -> list[Candidate]:
    """Most items of lists are unrelated, which the encoder tells at a glance."""
    kept = [c for c in candidates if not c.grounds.keys() <= WEAK]
    weak = [c for c in candidates if c.grounds.keys() <= WEAK]
    x, y = encoder.means([c.x.text for c in weak]), encoder.means([c.y.text for c in weak])
    chances = dict(zip(encoder.labels, encoder.glance(x, y).T, strict=True))
    is_close = 1 - chances["unrelated"] - chances["cohyponym"] >= MIN_CHANCE
    return kept + list(compress(weak, is_close | (chances["cohyponym"] >= MIN_SIBLING_CHANCE)))


def _prominence(term: Term) -> float:
    """That a phrase is a kind of its last word is plain to see, so compounds count for more."""
    return term.count * math.sqrt(min(term.keyness, MAX_KEYNESS)) / len(term.text.split()) ** 2


def _heads(vocabulary: Vocabulary) -> list[Ground]:
    found: list[Ground] = []
    for term in sorted(vocabulary.terms, key=_prominence, reverse=True):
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
        if "_" in text:
            # In code, the order is the meaning: sync_to_async.
            continue
        words = frozenset(_words(text))
        yield from ((term, other, "variant", 1, None) for other in by_words[words][:1])
        by_words[words].append(term)


def _respellings(vocabulary: Vocabulary) -> Iterator[Ground]:
    """A term's forms that a search engine takes for other words: "file system", "filesystem"."""
    fold = vocabulary.pack.forms.fold
    for term in vocabulary.terms:
        for text in term.variants if term.pos == "NOUN" else ():
            is_respelled = fold(text) == fold(term.text) and _words(text) != _words(term.text)
            is_respelled &= not _CODE.search(f"{text} {term.text}")
            if is_respelled and not (vocabulary.pack.phrases.declined and is_broken(text)):
                yield replace(term, text=text, variants=()), term, "variant", 1, None
                break


def _words(text: str) -> list[str]:
    return text.lower().replace("-", " ").replace("_", " ").split()
