"""The pairs that a person has decided, and how they are recognised in other spellings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from operator import itemgetter

import numpy as np

from ..evidence.batch import Batch
from ..lang.forms import ADJ, NOUN
from ..lang.normalize import CLASSES, OTHER, word_keys
from ..lang.pack import Pack
from ..pairs.pair import Pair
from ..util.arrays import Array, mix

# The source of a prediction that a person has decided.
CORRECTION = "correction"
CHANGE_WEIGHT = 2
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
        return self.pack.forms.fold(uninflected(term, pos, self.pack))

    def partners_of(self, word: str, lemma: str, pos: str | None) -> list[str]:
        """The terms with which a word, in any spelling, stands in a decided pair."""
        keys = *map(self.pack.forms.fold, (word, lemma)), self.key(word, pos)
        terms = (term for key in keys for term in self.terms.get(key, ()))
        return list(dict.fromkeys(other for term in terms for other in self.partners[term]))


def uninflected(term: str, pos: str | None, pack: Pack) -> str:
    """Each word in its dictionary form, which needs no corpus."""
    words = list(filter(None, _JOINTS.split(term))) or [term]
    word_class = CLASSES.index(pos) if pos in CLASSES and len(words) == 1 else None
    return " ".join(_lemma(word, word_class, pack) for word in words)


def _lemma(word: str, word_class: int | None, pack: Pack) -> str:
    likely = NOUN if word[0].isupper() else ADJ
    if listed := pack.forms.lemmas(word, likely if word_class is None else word_class):
        return listed[0]
    readings = pack.words.readings(word) if pack.words else []
    readings = [r for r in readings if r[2] == word_class] or readings
    # Taggers often leave a form as it is, so a reading that changes it counts for more.
    weighted = [
        (n * (1 if lemma == form else CHANGE_WEIGHT), lemma) for form, lemma, _, n in readings
    ]
    return max(weighted, key=itemgetter(0), default=(0, word))[1]


def pair_keys(batch: Batch) -> Array:
    """(pairs, keys), most specific first: as typed with the word class, then as any spellings."""

    @cache
    def spellings(text: str, name: str, lemma: str, pos: str | None) -> tuple[str, ...]:
        plain = uninflected(text, pos, batch.pack)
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
