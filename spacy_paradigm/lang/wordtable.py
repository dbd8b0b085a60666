"""The shipped table of word forms: their likely lemmas and parts of speech, without a model."""

import math
from collections.abc import Iterator

from ..util.arrays import Array, decode_lines
from ..util.storage import State
from .normalize import OTHER
from .tags import CODES, WORD_CLASS
from .tokens import Tokens

MAX_READINGS = 3
MAX_ENDING = 6
_NOUN, _NAME = CODES["NOUN"], CODES["PROPN"]
REPAIRED = [word_class != OTHER and code != _NAME for code, word_class in enumerate(WORD_CLASS)]


def ending_keys(form: str) -> Iterator[str]:
    """The keys under which an unknown form is looked up, most specific first."""
    shape = (
        " c" if form.islower() else " u" if form.isupper() else " t" if form[0].isupper() else " o"
    )
    for size in range(min(MAX_ENDING, len(form) - 2), 0, -1):
        yield shape + form[-size:]
    yield shape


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

    def row(self, form: str) -> int:
        rows = self.rows
        if form in rows:
            return rows[form]
        for key in ending_keys(form):
            if key in rows:
                return rows[key]
        return 0

    def lemma(self, form: str, edit_id: int) -> str:
        lower, strip, ending = self.edits[edit_id]
        stem = form.lower() if lower else form
        return (stem[:-strip] + ending if strip else stem + ending) or form

    def noun_lemma(self, form: str) -> str | None:
        """The lemma of a form that is most often a noun."""
        row = self.row(form)
        return self.lemma(form, self.edit_ids[row, 0]) if self.pos[row, 0] == _NOUN else None

    def readings(self, word: str) -> list[tuple[str, str, int, float]]:
        """(spelling, lemma, word class, frequency) for a word in any letter case.

        A word that the table lacks gets one guess for each spelling, with frequency 0.
        """
        spellings = list(dict.fromkeys([word, word.lower(), word.capitalize()]))
        known = [(form, self.rows[form]) for form in spellings if form in self.rows]
        found = []
        for form, row in known or [(form, self.row(form)) for form in spellings]:
            columns = self.edit_ids[row].tolist(), self.pos[row].tolist(), self.scores[row].tolist()
            for edit, pos, score in list(zip(*columns, strict=True))[: None if known else 1]:
                lemma = self.lemma(form, edit)
                if pos == _NOUN and lemma == form:
                    lemma = self.noun_lemma(form) or form
                if score > -math.inf:
                    frequency = math.exp(score) if known else 0.0
                    found.append((form, lemma, int(WORD_CLASS[pos]), frequency))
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
