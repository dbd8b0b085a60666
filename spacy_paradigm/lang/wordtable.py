"""The shipped table of word forms: their likely lemmas and parts of speech, without a model."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..util.arrays import Array, decode_lines
from ..util.storage import State
from .normalize import OTHER
from .tags import CLASS_OF, CODES
from .tokens import Tokens

MAX_READINGS = 3
MAX_ENDING = 6
_NOUN, _NAME = CODES["NOUN"], CODES["PROPN"]
REPAIRED = [word_class != OTHER and code != _NAME for code, word_class in enumerate(CLASS_OF)]


def ending_keys(form: str) -> Iterator[str]:
    """The keys under which an unknown form is looked up, most specific first."""
    return (_shape(form) + form[start:] for start in _ending_starts(form))


def _shape(form: str) -> str:
    return (
        " c" if form.islower() else " u" if form.isupper() else " t" if form[0].isupper() else " o"
    )


def _ending_starts(form: str) -> range:
    """An ending leaves at least two letters before it. The last one is empty."""
    size = len(form)
    return range(size - MAX_ENDING if size > MAX_ENDING + 2 else min(2, size), size + 1)


def edit_between(form: str, lemma: str) -> tuple[bool, int, str]:
    """How to get the lemma: (lower the case, letters to strip, ending to add)."""
    lower = lemma.islower() and not form.islower()
    form = form.lower() if lower else form
    shared = 0
    while shared < min(len(form), len(lemma)) and form[shared] == lemma[shared]:
        shared += 1
    return lower, len(form) - shared, lemma[shared:]


class WordTable:
    """Up to three readings for each known form and each word ending.

    pos, scores, edit_ids: (rows, readings), most frequent first; a score is a log count.
    contexts: (rows,).
    left, right: (contexts, parts of speech), the log likelihood of a neighbour.
    """

    def __init__(self, state: State) -> None:
        keys = decode_lines(state["keys"])
        self.rows = dict(zip(keys, range(len(keys)), strict=True))
        self.pos: Array = state["pos"]
        self.scores: Array = state["scores"]
        self.edit_ids: Array = state["edit_ids"]
        self.contexts: Array = state["contexts"]
        self.left: Array = state["left"]
        self.right: Array = state["right"]
        self.edits: list[tuple[bool, int, str]] = state["edits"]
        self.repairs: dict[str, str] = state["repairs"]
        # A single cell is read several times quicker from a flat view than from an array.
        columns = self.edit_ids, self.pos, self.scores.astype(np.float32)
        self._edit_ids, self._pos, self._scores = (column.ravel().data for column in columns)

    @cached_property
    def is_ambiguous(self) -> Array:
        return np.isfinite(self.scores[:, 1])

    def row(self, form: str) -> int:
        rows = self.rows
        if (row := rows.get(form)) is not None:
            return row
        shape = _shape(form)
        for start in _ending_starts(form):
            if (row := rows.get(shape + form[start:])) is not None:
                return row
        return 0

    def has(self, word: str) -> bool:
        """Whether it has the word in any letter case."""
        return word in self.rows or word.lower() in self.rows or word.capitalize() in self.rows

    def lemma(self, form: str, edit_id: int) -> str:
        lower, strip, ending = self.edits[edit_id]
        stem = form.lower() if lower else form
        return (stem[:-strip] + ending if strip else stem + ending) or form

    def noun_lemma(self, form: str) -> str | None:
        """The lemma of a form that is most often a noun."""
        cell = self.row(form) * MAX_READINGS
        return self.lemma(form, self._edit_ids[cell]) if self._pos[cell] == _NOUN else None

    def readings(self, word: str) -> list[tuple[str, str, int, float]]:
        """(spelling, lemma, word class, frequency) for a word in any letter case.

        A word that the table lacks gets one guess for each spelling, with frequency 0.
        """
        rows, spellings = self.rows, dict.fromkeys([word, word.lower(), word.capitalize()])
        known, found = [form for form in spellings if form in rows], []
        for form in known or spellings:
            first = self.row(form) * MAX_READINGS
            for cell in range(first, first + (MAX_READINGS if known else 1)):
                if (score := self._scores[cell]) == -math.inf:
                    break
                lemma, pos = self.lemma(form, self._edit_ids[cell]), self._pos[cell]
                if pos == _NOUN and lemma == form and cell > first:
                    lemma = self.noun_lemma(form) or form
                found.append((form, lemma, CLASS_OF[pos], math.exp(score) if known else 0.0))
        return found


def repair_lemmas(tokens: Tokens, table: WordTable) -> None:
    """Mend the lemmas that the tagger invents (Birn for Birnen) or fails to make (Hunde)."""
    lemmas = tokens.lemmas
    for place, (form, pos) in enumerate(zip(tokens.forms, tokens.pos, strict=True)):
        if pos == _NOUN and lemmas[place] == form and (form in table.rows or form.endswith("s")):
            lemmas[place] = table.noun_lemma(form) or form
        if REPAIRED[pos]:
            lemmas[place] = table.repairs.get(lemmas[place], lemmas[place])
        lemmas[place] = repaired_name(form, pos, table) or lemmas[place]


def repaired_name(form: str, pos: int, table: WordTable) -> str | None:
    """Taggers take a rare plural for a name, above all at a sentence's start, and leave it."""
    if pos == _NAME and form.endswith("s") and (form.islower() or form not in table.rows):
        lemma = table.noun_lemma(form.lower())
        if lemma and lemma != form.lower():
            return form[0] + lemma[1:]
    return None
