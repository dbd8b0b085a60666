"""Turn what the reader finds in a text's sentences into candidates."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..evidence.statements import Statement, StatementFinder, mention_tags
from ..lang.vectors import Vectors
from ..pairs.pair import INVERSE
from ..util.arrays import Array
from .bounds import TermBounds
from .candidate import CONTRAST, Candidate
from .clues import ClueFinder
from .reader import LABELS, Reader
from .sentence_terms import SentenceTerms, Term

# A less likely reading is not worth asking the model about.
MIN_ODDS = 1
# No reading is as sure as an abbreviation that its letters bear out.
MAX_ODDS = 1000
# The reader counts a relation that a sentence only implies as wrong, though it is often right.
# What it wrongly takes for another name is mostly a remark.
LIFTS = {"synonym": 0.8, "hypernym": 1.5, "holonym": 1.5}
# By how much the odds of a general term or a whole shrink, where another one is likelier.
RIVAL_DOUBT = 3
# By how much one of the pack's wordings raises the odds. The reader has met few of the rare ones.
WORDING_LIFT = 4

# The number of a wording's label, by the places of the two heads in the order of the text.
Worded = dict[tuple[int, int], int]


class Reading(NamedTuple):
    """x and y are the heads' places, y being the general term or the whole.

    `y_list` is the same for the items of one list.
    """

    odds: float
    x: int
    y: int
    label: str
    y_list: int


def find_stated(terms: SentenceTerms, reader: Reader, vectors: Vectors) -> Iterator[Candidate]:
    finder = ClueFinder(terms, vectors)
    states = reader.read(finder.words())
    bounds = TermBounds(terms, reader.bounds(states), finder.opens)
    statements = _match_wordings(terms, finder)
    readings = _readings(finder, reader, states, _by_heads(statements, terms))
    for odds, x_head, y_head, label, _ in _with_rivals(readings):
        x, y = map(terms.as_noun, bounds.around(*sorted([x_head, y_head])))
        if _is_subject_after(x, y, terms) or _is_compared(x, y, terms):
            continue
        if x_head > y_head:
            x, y = y, x
        if label == "hypernym":
            y = _by_its_core(y, terms)
        if not (terms.is_cut(x) or terms.is_cut(y)) and _spelled(x, terms) != _spelled(y, terms):
            yield Candidate(x, y, label, odds=reader.lift * LIFTS[label] * odds)
    # Too few sentences call two terms opposites for the reader to learn how.
    for said in statements:
        if said.reason == CONTRAST:
            yield Candidate(terms.phrase(said.x), terms.phrase(said.y), said.label, CONTRAST)


def _match_wordings(terms: SentenceTerms, finder: ClueFinder) -> list[Statement]:
    text, passages, heads = terms.text, terms.passages, terms.phrases.stop - 1
    tags = mention_tags(finder.classes, passages.plurals[heads], terms.ends_name[heads])
    starts = np.flatnonzero(finder.opens)
    return StatementFinder(text.types, passages.pack).find(text.tokens, starts, terms.phrases, tags)


def _by_heads(statements: list[Statement], terms: SentenceTerms) -> Worded:
    heads, worded = (terms.phrases.stop - 1).tolist(), {}
    for said in statements:
        # Brackets hold anything, so their wording adds nothing to what the reader sees.
        if said.label in LABELS and said.reason != "bracket":
            x, y = heads[said.x], heads[said.y]
            label = said.label if x < y else INVERSE.get(said.label, said.label)
            worded[min(x, y), max(x, y)] = LABELS.index(label)
    return worded


def _readings(
    finder: ClueFinder, reader: Reader, states: Array, worded: Worded
) -> Iterator[Reading]:
    for pairs in finder.pairs():
        chances = reader.labels(states, pairs)
        for row, (x, y) in enumerate(pairs.anchors[:, :2].tolist()):
            if (x, y) in worded:
                chances[row, worded[x, y]] *= WORDING_LIFT
        chances /= chances.sum(axis=1, keepdims=True)
        best, chance = 1 + chances[:, 1:].argmax(axis=1), chances[:, 1:].max(axis=1)
        odds = chance / np.maximum(1 - chance, 1 / MAX_ODDS)
        for row in np.flatnonzero(odds >= MIN_ODDS).tolist():
            x, y = pairs.anchors[row, :2].tolist()
            label = LABELS[best[row]]
            if label in ("hyponym", "meronym"):
                x, y, label = y, x, INVERSE[label]
            yield Reading(float(odds[row]), x, y, label, int(finder.tree.first_item[y]))


def _with_rivals(readings: Iterator[Reading]) -> Iterator[Reading]:
    """The reader judges each pair alone, but examples mostly belong to one noun, or one list."""
    rivals = defaultdict(list)
    for reading in readings:
        rivals[reading.x, reading.label].append(reading)
    for group in rivals.values():
        best = max(group)
        for reading in group:
            is_beaten = reading.label != "synonym" and reading.y_list != best.y_list
            odds = reading.odds / RIVAL_DOUBT if is_beaten else reading.odds
            if odds >= MIN_ODDS:
                yield reading._replace(odds=odds)


def _is_subject_after(first: Term, second: Term, terms: SentenceTerms) -> bool:
    """As in "In Spain, a siesta helps". An apposition there would end with another comma."""
    forms, pos, starts = terms.passages.forms, terms.passages.pos, terms.sentence_starts
    if forms[first.stop] != "," or pos[first.stop + 1 : second.start] != ["DET"]:
        return False
    row = starts.searchsorted(first.start, "right")
    start, stop = starts[row - 1], starts[row] if row < len(starts) else len(forms)
    leads_up = pos[start] == "ADP" and {"VERB", "AUX"}.isdisjoint(pos[start : first.start])
    return leads_up and forms[start:stop].count(",") == 1


def _is_compared(first: Term, second: Term, terms: SentenceTerms) -> bool:
    """The wie of "die gleichen Rechte wie Ärzte" gives no example."""
    forms, phrases = terms.passages.forms, terms.passages.pack.statements.get("phrases", {})
    same, link = (set(phrases.get(name, "").strip("[]").split()) for name in ("same", "as"))
    leading = forms[max(first.start - 1, 0) : first.head]
    return not same.isdisjoint(leading) and not link.isdisjoint(forms[first.stop : second.start])


def _by_its_core(general: Term, terms: SentenceTerms) -> Term:
    """The model may know a "robust wine of Spain" only as a wine."""
    stop = general.head + 1
    return general._replace(text=terms.between(terms.core_start(general.start, stop), stop).text)


def _spelled(term: Term, terms: SentenceTerms) -> str:
    return " ".join(terms.passages.lemmas[term.start : term.stop]).lower()
