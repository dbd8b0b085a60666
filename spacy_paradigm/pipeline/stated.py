"""Turn a sentence's statements into candidates: whole terms, and the doubts about each reading."""

from collections.abc import Iterator

import numpy as np

from ..evidence.statements import Statement, StatementFinder
from ..util.arrays import Array
from .candidate import TRANSLATION, Candidate
from .sentence_terms import SentenceTerms, Term

MAX_DOUBTS = 1
MAX_ASIDE_TOKENS = 25


def read_statements(terms: SentenceTerms) -> Iterator[Candidate]:
    finder = StatementFinder(terms.text.types, terms.passages.pack, loose=True)
    for said in finder.find(terms.text.tokens, _breaks(terms), terms.phrases, terms.tags()):
        # Anything at all can stand on both sides of "and".
        if said.reason == "list":
            continue
        x = terms.stated(said.x, said.x_last, is_item=said.reason == "example")
        y = terms.stated(said.y, said.y_last)
        if terms.is_possessor(max(x, y)):
            continue
        stated = Candidate(x, y, said.label, said.reason, said.doubts, (said.y, said.reason))
        readings = _readings(_doubted(stated, terms), said, terms)
        yield from (reading for reading in readings if reading.doubts <= MAX_DOUBTS)


def _breaks(terms: SentenceTerms) -> Array:
    """The sentence starts, less those that parsers put after a colon or within brackets."""
    forms, doc_of = terms.passages.forms, terms.passages.doc_of

    def is_false(start: int) -> bool:
        if not start or doc_of[start] != doc_of[start - 1]:
            return False
        before = reversed(forms[max(0, start - MAX_ASIDE_TOKENS) : start])
        after = forms[start : start + MAX_ASIDE_TOKENS]
        nearest = [next((f for f in side if f in ("(", ")")), "") for side in (before, after)]
        return forms[start - 1] == ":" or nearest == ["(", ")"]

    return np.array([at for at in terms.sentence_starts.tolist() if not is_false(at)], np.int64)


def _doubted(stated: Candidate, terms: SentenceTerms) -> Candidate:
    """With the doubts that its terms and their neighbours add to those of the wording."""
    x, y, passages = stated.x, stated.y, terms.passages
    reason, doubts, first = stated.reason, stated.doubts, min(x, y)
    is_subject = passages.pos[first.stop] == "AUX"
    if reason == "bracket":
        # Brackets after a name mostly hold a place, a party or a role.
        are_quoted = terms.is_quoted(x) and terms.is_quoted(y)
        if terms.is_foreign(y) or are_quoted or terms.is_quoted(x) and terms.is_foreign(x):
            reason = TRANSLATION
        elif terms.is_name(x) and not terms.is_quoted(y) or y.text.isupper() or y.head < y.stop - 1:
            doubts += 2
    elif reason == "definition":
        # "The company is a contractor" defines nothing, but names and rare words are introduced so.
        if terms.follows_preposition(x) and not is_subject:
            doubts += 2 * terms.is_fronted(x) + terms.is_everyday(x)
        elif terms.is_name(x):
            doubts = 0
        else:
            doubts += terms.is_everyday(x) and terms.is_definite(x) or x.head < x.stop - 1
    # In "a play for the radio is called", it is not the radio that is.
    elif reason in ("alias", "naming") and is_subject and terms.follows_preposition(first):
        doubts += 2
    return stated._replace(reason=reason, doubts=doubts)


def _readings(stated: Candidate, said: Statement, terms: SentenceTerms) -> Iterator[Candidate]:
    """One for each noun that may be the general term."""
    if stated.stated != "hypernym":
        yield stated
        return
    for general, doubts in _general_terms(said, stated.x, stated.y, terms):
        # The model may know what a "robust wine" is only as a wine.
        stop = general.head + 1
        if (core := terms.core_start(general.start, stop)) != general.start:
            general = general._replace(text=terms.between(core, stop).text)
        yield stated._replace(y=general, doubts=stated.doubts + doubts)


def _general_terms(
    said: Statement, x: Term, y: Term, terms: SentenceTerms
) -> Iterator[tuple[Term, int]]:
    """In "buildings in this style, such as", the examples are buildings, by their number."""
    passages = terms.passages
    is_predicated = "AUX" in passages.pos[y.stop : x.start] and not passages.is_plural(y.head)
    if x < y or is_predicated:
        yield y, terms.is_name(y)
        return
    is_plural = said.reason == "example" or passages.is_plural(x.head)
    disagrees = is_plural and not passages.is_plural(y.head)
    yield y, disagrees or terms.is_name(y) or passages.pos[y.head] == "ADJ"
    for owner in terms.owners(said.y):
        if passages.is_plural(owner.head) == is_plural and not terms.is_name(owner):
            # The general term is "heads of state", and the model knows them as heads.
            is_bare = y.start == owner.stop + 1 and not terms.is_name(y)
            is_one = is_bare and passages.forms[owner.stop] in passages.pack.statements["links"]
            yield owner._replace(stop=y.stop) if is_one else owner, not disagrees
