"""Pairs from the model-labelled lists: those that they state, and the hard negatives between."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ..term_lists import Row, Statement, grandparents
from .collector import Collector

LIST_PROMINENCE = 3
STRANGERS_PER_TERM = 1.2
MIN_HEAD = 5


class Kinship:
    """Which terms the lists link in any way, in any sense and over up to three steps."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.above: dict[str, set[str]] = defaultdict(set)
        self.same: dict[str, set[str]] = defaultdict(set)
        for statement in statements:
            for x, y, label in statement.rows():
                x, y = x.lower(), y.lower()
                if label in ("hyponym", "meronym"):
                    self.above[y].add(x)
                elif label in ("synonym", "antonym"):
                    self.same[x].add(y)
                    self.same[y].add(x)

    def label(self, x: str, y: str, usual: str) -> str | None:
        """The label of two terms that no statement joins, or None if they may be close."""
        x, y = x.lower(), y.lower()
        levels = self._levels(x), self._levels(y)
        if x in y or y in x:
            return None
        if levels[0][0] & set().union(*levels[1]) or levels[1][0] & set().union(*levels[0]):
            return None
        if (levels[0][1] | levels[0][2]) & (levels[1][1] | levels[1][2]):
            return "cohyponym|unrelated"
        return usual

    def _levels(self, term: str) -> list[set[str]]:
        levels = [{term} | self.same[term]]
        for _ in range(3):
            levels.append(set().union(*(self.above[lower] for lower in levels[-1])))
        return levels


def strangers(statements: Sequence[Statement], kinship: Kinship) -> Iterator[Row]:
    """Terms of one topic, of one head or of one modifier, that nothing links."""
    random = Random(0)
    groups: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for statement in statements:
        for term in statement.terms:
            groups["unrelated", statement.topic][term] = None
            groups["unrelated", statement.topic.partition(":")[0] + " field"][term] = None
            if len(term) > 2 * MIN_HEAD:
                words = term.lower().split()
                ends = words[0], words[-1]
                start, end = (
                    ends if words[1:] else (ends[0][: MIN_HEAD + 1], ends[1][-MIN_HEAD - 2 :])
                )
                groups["cohyponym|unrelated", f"{start}-"][term] = None
                groups["cohyponym|unrelated", f"-{end}"][term] = None
    for (usual, name), members in groups.items():
        terms = list(members)
        share = STRANGERS_PER_TERM if ":" in name else 0.2
        for _ in range(round(share * (len(terms) - 1))):
            x, y = random.sample(terms, 2)
            if label := kinship.label(x, y, usual):
                yield x, y, label


def add_lists(collector: Collector, statements: Sequence[Statement]) -> None:
    for statement in statements:
        # Words that are listed as merely associated are the best negatives that we have.
        collector.add_rows("lists", statement.rows(), 1.5 if statement.label == "unrelated" else 1)
        for term in statement.terms:
            collector.term(term, LIST_PROMINENCE)
    for row in grandparents([statement for statement in statements if statement.topic]):
        collector.add("lists", *row, 0.2)
    for row in strangers(statements, Kinship(statements)):
        collector.add("strangers", *row)
