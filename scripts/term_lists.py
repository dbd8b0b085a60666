"""Read the model-labelled term lists, and say which pairs a statement implies.

A line of a list is one statement, in which `|` joins synonyms:

    heart disease > heart attack|myocardial infarction; angina    kinds
    angina|angina pectoris < chest pain; heart disease            broader terms
    heart : ventricle; mitral valve                               parts
    hot <> cold|chilly                                            opposites
    hot dog ~ dog; mustard                                        associated, but unrelated
    sofa|couch                                                    only synonyms

`# topic` opens a topic, and `## VERB` sets the word class until the next one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

LISTS = Path("assets/model_labelled")
# The encoder never reads this share of the topics, so the starter can learn how far to trust it.
HELD_TOPICS = 0.07
_OPERATORS = {">": "hyponym", ":": "meronym", "<>": "antonym", "~": "unrelated"}
_OPERATOR = re.compile(r" (>|:|<>|~) ")
_WORD_LISTS = {"categories": "hyponym", "antonyms": "antonym", "associated": "unrelated"}

Concept = tuple[str, ...]
Row = tuple[str, str, str]


class Statement(NamedTuple):
    """Each concept in `others` stands in the relation `label` to `concept`."""

    concept: Concept
    label: str
    others: tuple[Concept, ...]
    pos: str
    topic: str

    @property
    def is_held(self) -> bool:
        return bool(self.topic) and crc32(self.topic.encode()) % 1000 < 1000 * HELD_TOPICS

    @property
    def terms(self) -> list[str]:
        return [term for concept in (self.concept, *self.others) for term in concept]

    def rows(self) -> Iterator[Row]:
        for concept in self.concept, *self.others:
            yield from ((x, y, "synonym") for x, y in combinations(concept, 2))
        for other in self.others:
            yield from ((x, y, self.label) for x, y in product(self.concept, other))
        if self.label in ("hyponym", "meronym"):
            for one, other in combinations(self.others, 2):
                yield from ((x, y, "cohyponym") for x, y in product(one, other))


def parse(text: str, name: str) -> Iterator[Statement]:
    topic, pos = name, "NOUN"
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("## "):
            pos = line[3:]
        elif line.startswith("# "):
            topic, pos = f"{name}: {line[2:]}", "NOUN"
        elif " < " in line:
            yield from _entry(line, pos, topic)
        elif len(parts := _OPERATOR.split(line)) == 3:
            others = tuple(filter(None, map(_concept, parts[2].split(";"))))
            yield Statement(_concept(parts[0]), _OPERATORS[parts[1]], others, pos, topic)
        elif len(parts) == 1 and ";" not in line:
            yield Statement(_concept(line), "synonym", (), pos, topic)


def _entry(line: str, pos: str, topic: str) -> Iterator[Statement]:
    """One statement for each broader term. Only the first repeats the synonyms."""
    terms, _, broader = line.partition(" < ")
    for number, parent in enumerate(filter(None, map(_concept, broader.split(";")))):
        concept = _concept(terms)[: 1 if number else None]
        yield Statement(parent, "hyponym", (concept,), pos, topic)


def _concept(text: str) -> Concept:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split("|")))))


def read_term_lists(lang: str, folder: Path = LISTS) -> list[Statement]:
    paths = sorted((folder / "terms" / lang).glob("*.txt"))
    return list(dict.fromkeys(s for p in paths for s in parse(p.read_text("utf-8"), p.stem)))


def word_list_lines(lang: str, folder: Path = LISTS) -> Iterator[tuple[str, str, Concept, Concept]]:
    """(kind, word class, left, right) from the everyday lists, one file for each kind."""
    for path in sorted((folder / lang).glob("*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            pos, left, right = [*line.split("\t"), ""][:3]
            yield path.stem, pos, tuple(left.split(", ")), tuple(right.split(", "))


def read_word_lists(lang: str, folder: Path = LISTS) -> Iterator[Statement]:
    """Those lists as statements, which have no topics."""
    for kind, pos, first, right in word_list_lines(lang, folder):
        second, label = tuple(filter(None, right)), _WORD_LISTS.get(kind, "synonym")
        if label == "hyponym":
            yield from (Statement((w,), label, tuple(zip(second)), pos, "") for w in first)
        elif label == "antonym":
            yield Statement(first, label, (second,), pos, "")
        else:
            yield Statement(first, label, tuple(zip(second)), pos, "")


def grandparents(statements: Sequence[Statement]) -> Iterator[Row]:
    """Is-a pairs two links apart. Within a topic, a term keeps its sense."""
    kinds: dict[tuple[str, str], list[Concept]] = defaultdict(list)
    lines = [statement for statement in statements if statement.label == "hyponym"]
    for line in lines:
        for term in line.concept:
            kinds[line.topic, term] += line.others
    for line in lines:
        below = {kind for other in line.others for t in other for kind in kinds[line.topic, t]}
        for kind in sorted(below):
            yield from ((x, y, "hyponym") for x, y in product(line.concept, kind))
