"""Names and titles, which a tagger often takes apart: "John B. Bury", "the Cave of Evil"."""

from collections.abc import Iterator
from itertools import groupby

from .passages import Passages

MAX_NAME_TOKENS, MAX_QUOTED_TOKENS = 9, 4
QUOTES = frozenset('"“”„»«‘’')
_NAME_TAGS = ("PROPN", "NOUN", "X", "ADJ", "VERB", "ADV", "INTJ")


def find_names(passages: Passages) -> list[tuple[int, int]]:
    """Where each starts and stops. They may overlap."""
    finders = _entities, _capitalised, _quoted, _bracketed
    return [
        (start, stop)
        for find in finders
        for start, stop in find(passages)
        if stop - start <= MAX_NAME_TOKENS and not passages.tokens.starts[start + 1 : stop].any()
    ]


def _entities(passages: Passages) -> Iterator[tuple[int, int]]:
    pos, forms = passages.pos, passages.forms
    for start, stop in passages.entities():
        words = [
            at for at in range(start, stop) if pos[at] in _NAME_TAGS and not forms[at].islower()
        ]
        # An entity with "and" or a comma is too often two.
        is_one = "CCONJ" not in pos[start:stop] and set(forms[start:stop]).isdisjoint(",;:()")
        if words and is_one and "PROPN" in pos[start:stop]:
            yield words[0], words[-1] + 1


def _capitalised(passages: Passages) -> Iterator[tuple[int, int]]:
    """Runs of words whose capital neither the sentence's start nor their being nouns explains.

    Foreign words count as such.
    """
    rules = passages.pack.phrases
    nouns_have_capitals = bool(rules.declined)
    tags = set(_NAME_TAGS) - ({"NOUN"} if nouns_have_capitals else set())
    marked = [
        (form[0].isupper() and pos in tags and (pos == "PROPN" or not opens))
        or (pos == "X" and len(form) > 2 and form[-3:].isalpha() and form not in rules.empty)
        for form, pos, opens in zip(
            passages.forms, passages.pos, passages.tokens.starts.tolist(), strict=True
        )
    ]
    for is_name, run in groupby(range(len(marked)), marked.__getitem__):
        if is_name:
            places = list(run)
            if any(passages.pos[at] != "ADJ" for at in places):
                yield places[0], places[-1] + 1


def _quoted(passages: Passages) -> Iterator[tuple[int, int]]:
    forms, spaces = passages.forms, passages.spaces
    marks = [at for at, form in enumerate(forms) if form in QUOTES]
    for opening, closing in zip(marks, marks[1:], strict=False):
        inside = range(opening + 1, closing)
        is_tight = not spaces[opening] and not spaces[closing - 1]
        is_tight &= bool(passages.doc_of[opening] == passages.doc_of[closing])
        is_title = forms[opening + 1].istitle() and forms[closing - 1].istitle()
        is_term = is_tight and inside and (is_title or len(inside) <= MAX_QUOTED_TOKENS)
        if is_term and all(forms[at][0].isalnum() or forms[at] == "-" for at in inside):
            yield inside.start, inside.stop


def _bracketed(passages: Passages) -> Iterator[tuple[int, int]]:
    """One or two unknown words in brackets, such as a translation or a species' Latin name."""
    forms, vectors = passages.forms, passages.pack.vectors
    for at, form in enumerate(forms):
        if form != "(":
            continue
        stops = [at + step for step in (2, 3) if passages.beside(at, step).form == ")"]
        if stops and all(map(str.isalpha, words := forms[at + 1 : stops[0]])):
            is_binomial = words[0].istitle() and words[-1].islower()
            if all(len(word) > 2 and vectors.row(word) < 0 for word in words[is_binomial:]):
                yield at + 1, stops[0]
