"""The pairs that a person has decided, and how they are recognised in other spellings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from ..evidence.batch import Batch
from ..lang.normalize import CLASSES, OTHER, word_keys
from ..lang.pack import Pack
from ..lang.wordtable import WordTable
from ..pairs.pair import Pair
from ..util.arrays import Array, mix

# The source of a prediction that a person has decided.
CORRECTION = "correction"
_JOINTS = re.compile(r"[\s_\-‐‑]+")


class Corrections:
    """`terms` leads from a folded spelling to the terms as given, `partners` from those on."""

    def __init__(self, pairs: Sequence[Pair], pack: Pack) -> None:
        self.pairs, self.pack = list(pairs), pack
        self.partners: dict[str, dict[str, None]] = defaultdict(dict)
        self.terms: dict[str, dict[str, None]] = defaultdict(dict)
        for pair in self.pairs:
            for term, other in (pair.x, pair.y), (pair.y, pair.x):
                self.partners[term][other] = None
                for key in pack.forms.fold(term), self.key(term, pair.pos):
                    self.terms[key][term] = None

    def key(self, term: str, pos: str | None) -> str:
        """The same for all spellings and inflections of a term."""
        return self.pack.forms.fold(uninflected(term, pos, self.pack.words))

    def partners_of(self, word: str, lemma: str, pos: str | None) -> list[str]:
        """The terms with which a word, in any spelling, stands in a decided pair."""
        keys = *map(self.pack.forms.fold, (word, lemma)), self.key(word, pos)
        terms = (term for key in keys for term in self.terms.get(key, ()))
        return list(dict.fromkeys(other for term in terms for other in self.partners[term]))


def uninflected(term: str, pos: str | None, table: WordTable | None) -> str:
    """Each word in its dictionary form, which needs no corpus."""
    words = list(filter(None, _JOINTS.split(term)))
    if not table or not words:
        return term
    return " ".join(_lemma(word, pos if len(words) == 1 else None, table) for word in words)


def _lemma(word: str, pos: str | None, table: WordTable) -> str:
    readings = table.readings(word)
    of_class = [r for r in readings if pos in CLASSES and r[2] == CLASSES.index(pos)]
    # The verb to found is a word of its own, though more often a form of find.
    if not readings or any(lemma == form and known for form, lemma, _, known in of_class):
        return word
    return max(of_class or readings, key=lambda reading: reading[3])[1]


def pair_keys(batch: Batch) -> Array:
    """(pairs, keys), most specific first: as typed with the word class, then as any spellings."""

    @cache
    def spellings(text: str, name: str, lemma: str, pos: str | None) -> tuple[str, ...]:
        plain = uninflected(text, pos, batch.pack.words)
        return text, name, plain, *map(batch.pack.forms.fold, (text, plain, lemma))

    x, y = (
        word_keys(
            spelling
            for entries, names in zip(batch.entries, batch.names, strict=True)
            for entry in [entries.y if side else entries.x]
            for spelling in spellings(entry.text, names[side], entry.lemma, entries.pos)
        ).reshape(len(batch), -1)
        for side in (0, 1)
    )
    classes = np.array([CLASSES.index(e.pos) if e.pos in CLASSES else OTHER for e in batch.entries])
    places = sorted(np.ndindex(x.shape[1], y.shape[1]), key=max)
    loose = [mix(x[:, first], y[:, second]) for first, second in places]
    return np.stack([mix(loose[0], classes), *loose], axis=1)
