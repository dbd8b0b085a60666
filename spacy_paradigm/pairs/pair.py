"""Word pairs, their labels and predictions."""

import difflib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..errors import ParadigmError
from ..lang.normalize import MAX_WORD_CHARS, clean_word, spaced, word_keys
from ..util.arrays import Array, mix

LABELS = (
    *("synonym", "antonym", "hypernym", "hyponym"),
    *("cohyponym", "unrelated", "holonym", "meronym"),
)
UNKNOWN = "unknown"
INVERSE = {"hypernym": "hyponym", "hyponym": "hypernym", "holonym": "meronym", "meronym": "holonym"}
# The labels by which x is the general word or the whole. Drafts and exports turn them round.
GENERAL_FIRST = ("hyponym", "meronym")
MAX_TERM_CHARS = 5 * MAX_WORD_CHARS

_LABEL_NAMES = {name: name for name in (*LABELS, UNKNOWN)} | {"co-hyponym": "cohyponym"}
_LABEL_NAMES |= {"syn": "synonym", "ant": "antonym", "hyp": "hypernym", "random": "unrelated"}
_CLASS_NAMES = {
    **dict.fromkeys(["noun", "n", "nn", "propn", "nomen", "substantiv"], "NOUN"),
    **dict.fromkeys(["verb", "v", "vv", "vb"], "VERB"),
    **dict.fromkeys(["adj", "a", "j", "jj", "adjective", "adjektiv"], "ADJ"),
    **dict.fromkeys(["adv", "rb", "adverb"], "ADV"),
}
_NO_ROW = (str, Mapping)


class Pair(NamedTuple):
    """`origin` names the lexicon that the pair was drawn from, if any."""

    x: str
    y: str
    label: str | None = None
    pos: str | None = None
    strength: float = 1.0
    origin: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return spaced(self.x).lower(), spaced(self.y).lower()

    def swapped(self) -> "Pair":
        return self._replace(x=self.y, y=self.x, label=INVERSE.get(self.label or "", self.label))


@dataclass(frozen=True)
class Prediction:
    """`label` is None when nothing is known. `count` is how often the two lemmas met."""

    x: str
    y: str
    label: str | None
    score: float
    scores: dict[str, float]
    sources: tuple[str, ...]
    lemmas: tuple[str, str]
    pos: str | None
    count: int

    def swapped(self) -> "Prediction":
        return replace(
            self,
            x=self.y,
            y=self.x,
            label=INVERSE.get(self.label or "", self.label),
            scores={INVERSE.get(label, label): score for label, score in self.scores.items()},
            lemmas=self.lemmas[::-1],
        )


def unordered_keys(pairs: Iterable[Sequence[Any]]) -> Array:
    """A hash of each pair's two terms, whatever their order and letter case."""
    terms = word_keys(spaced(term) for pair in pairs for term in pair[:2]).reshape(-1, 2)
    return mix(terms.min(axis=1), terms.max(axis=1))


def is_label(text: str) -> bool:
    return text.lower() in _LABEL_NAMES


def is_word_class(text: str) -> bool:
    return text.lower() in _CLASS_NAMES


def read_label(label: str) -> str:
    label = clean_word(label)
    return _LABEL_NAMES.get(unicodedata.normalize("NFKC", label).lower(), label)


def read_class(pos: object) -> str | None:
    if not pos or isinstance(pos, float):
        return None
    if not isinstance(pos, str) or not is_word_class(pos.strip()):
        raise ParadigmError(f"The word class must be NOUN, VERB, ADJ or ADV, not {pos!r}.")
    return _CLASS_NAMES[pos.strip().lower()]


def read_term(term: object) -> str:
    if not isinstance(term, str) or not (cleaned := clean_word(term[: 2 * MAX_TERM_CHARS])):
        raise ParadigmError(f"Expected a word, but got {term!r}.")
    if len(cleaned) > MAX_TERM_CHARS:
        raise ParadigmError(f"{cleaned[:20]!r}... is longer than {MAX_TERM_CHARS} characters.")
    return cleaned


def as_pairs(
    rows: Iterable[Sequence[Any]], *, labelled: bool, pos: str | None = None
) -> list[Pair]:
    """Check and clean Pairs, or tuples: (x, y, label[, pos]) if labelled, else (x, y[, pos])."""
    pairs = []
    for row in rows:
        if not isinstance(row, Pair):
            is_row = type(row) is tuple or isinstance(row, Sized) and not isinstance(row, _NO_ROW)
            if not is_row or len(row) - labelled not in (2, 3):
                shape = "(x, y, label)" if labelled else "(x, y)"
                raise ParadigmError(f"Expected {shape}, with an optional word class, not {row!r}.")
            x, y, *rest = row
            row = Pair(x, y, *rest) if labelled else Pair(x, y, None, *rest)
        # A data frame has NaN in an empty cell.
        label = None if isinstance(row.label, float | None) else read_label(str(row.label))
        if labelled and not label:
            raise ParadigmError(f"The pair {row.x!r}, {row.y!r} has no label.")
        word_class = read_class(row.pos) or read_class(pos)
        pairs.append(Pair(read_term(row.x), read_term(row.y), label, word_class, *row[4:]))
    return check_labels(pairs, [f"Row {n + 1}" for n in range(len(pairs))]) if labelled else pairs


def check_labels(pairs: list[Pair], places: list[str]) -> list[Pair]:
    """Give a label one spelling whatever its case, and refuse what looks like a typing error."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(str(pair.label) for pair in pairs).most_common():
        spelling.setdefault(label.lower(), label)
    counts = Counter(str(pair.label).lower() for pair in pairs)
    usual = {*_LABEL_NAMES, *(label for label, count in counts.items() if count > 2)}
    for pair, place in zip(pairs, places, strict=True):
        label = str(pair.label).lower()
        suspect = counts[label] == 1 and not is_label(label)
        if suspect and (close := difflib.get_close_matches(label, usual, 1, 0.8)):
            raise ParadigmError(
                f"{place}: the label '{pair.label}' occurs once. Is '{close[0]}' meant?"
            )
    return [pair._replace(label=spelling[str(pair.label).lower()]) for pair in pairs]


def contradictions(pairs: Iterable[Pair]) -> set[tuple[str, str, str | None]]:
    """The (x, y, word class) triples that have more than one label, in any order or case."""
    labels = defaultdict(set)
    for pair in pairs:
        # What a label of the user's own says about the reverse is not known.
        if pair.label in LABELS and pair.key[0] > pair.key[1]:
            pair = pair.swapped()
        labels[(*pair.key, pair.pos)].add(pair.label)
    return {key for key, found in labels.items() if len(found) > 1}
