"""Pairs from WordNet, OpenThesaurus and files of labelled words."""

import csv
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from pathlib import Path
from random import Random

from smart_open import open as open_compressed

from ..resources.lexicon import read_thesaurus
from ..wordnet import Synset
from .collector import Collector

# WordNet's pointers, with the label and weight of the pairs that they give.
_POINTERS = {
    "@": ("hypernym", 1),
    "@i": ("hypernym", 0.6),
    "%p": ("meronym", 1.5),
    "%m": ("meronym|hyponym", 0.1),
    "%s": ("meronym", 0.4),
    "&": ("synonym|hypernym|hyponym", 0.4),
    "!": ("antonym", 1),
    ";c": ("unrelated", 0.3),
    "=": ("unrelated", 0.3),
}
# Senses beyond this rank are too rare to be meant when a word stands alone.
MAX_RANK = 5
MAX_WORDS = 3
# Wiktionary's lists of opposites are lists of siblings once they grow longer than this.
MAX_OPPOSITES, MIN_SIBLINGS = 1, 5


def add_wordnet(collector: Collector, synsets: Mapping[str, Synset], lang: str) -> None:
    random = Random(0)

    def words(name: str, limit: int | None = MAX_WORDS) -> list[tuple[str, float]]:
        ranks = synsets[name].words
        return [(word, 1 / rank) for word, rank in ranks.items() if rank <= MAX_RANK][:limit]

    def link(one: str, other: str, label: str, weight: float, limit: int = MAX_WORDS) -> None:
        pairs = list(product(words(one, limit), words(other, limit)))
        for (x, x_weight), (y, y_weight) in pairs:
            collector.add("wordnet", x, y, label, weight * x_weight * y_weight / len(pairs) ** 0.5)

    def follow(name: str, *symbols: str) -> list[str]:
        return [target for s in symbols for target in synsets[name].pointers.get(s, ())]

    names = [name for name in synsets if words(name)]
    for name in names:
        synset, own = synsets[name], words(name, None)
        for (x, x_weight), (y, y_weight) in combinations(own, 2):
            collector.add("wordnet", x, y, "synonym", 2 * x_weight * y_weight / len(own) ** 0.5)
        for symbol, (label, weight) in _POINTERS.items():
            for target in follow(name, symbol):
                link(name, target, label, weight, 2)
        for symbol, x, y in synset.word_links:
            if symbol == "!" and lang == "en":
                collector.add("wordnet", x, y, "antonym", 2)
        for parent in follow(name, "@", "@i")[:1]:
            for grandparent in follow(parent, "@")[:1]:
                link(name, grandparent, "hypernym", 0.5, 1)
                cousins = follow(random.choice(follow(grandparent, "~")), "~")
                if cousins and parent not in follow(cousin := random.choice(cousins), "@"):
                    link(name, cousin, "cohyponym|unrelated", 0.4, 1)
            if (sibling := random.choice(follow(parent, "~", "~i"))) != name:
                link(name, sibling, "cohyponym", 0.8, 1)
        for head in follow(name, "&")[:1]:
            for opposite in follow(head, "!"):
                link(name, opposite, "antonym", 0.6, 2)
                link(name, random.choice([opposite, *follow(opposite, "&")]), "antonym", 0.3, 1)
        link(name, random.choice(names), "unrelated", 0.5, 1)
        if lang == "en":
            collector.define(own[0][0], synset.gloss)


def add_thesaurus(collector: Collector, path: Path) -> None:
    random = Random(0)
    for members, general in read_thesaurus(path, phrases=True).values():
        pairs = list(combinations(members, 2))
        pairs = random.sample(pairs, min(len(pairs), 3 * len(members)))
        for x, y in pairs:
            weight = members[x] * members[y] * len(members) ** -0.7
            collector.add("thesaurus", x, y, "synonym", weight)
        pairs = list(product(members, sorted(general)))
        for x, y in random.sample(pairs, min(len(pairs), 4)):
            collector.add("thesaurus", x, y, "hypernym", 0.25 * members[x])


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    with open_compressed(path, encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def add_labelled_words(collector: Collector, path: Path) -> None:
    """A TSV file with x, y and label, and for German opposites the length of their list."""
    for row in read_rows(path):
        label = "antonym" if row["label"] == "antonym" else "synonym"
        weight = 0.3 if row["label"] == "abbreviation" else 1
        if (listed := int(row.get("longest_list", 0))) > MAX_OPPOSITES:
            label = "cohyponym" if listed >= MIN_SIBLINGS else "antonym|cohyponym"
            weight = listed**-0.5
        collector.add("labelled words", row["x"], row["y"], label, weight)
