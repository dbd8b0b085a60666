"""What the pack's glossary states about the two terms."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..evidence.batch import Batch
from ..lang.glossary import Glossary
from ..lang.lexicon import Reach
from ..lang.pack import Pack
from ..pairs.pair import LABELS
from ..util.arrays import Array
from .group import WORD_VECTORS, Columns, MirroredGroup, distinct, sided, where_known
from .overlaps import overlaps, path_name

_CLOSE = ("term", "synonyms")
_AROUND = ("antonyms", "parents", "grandparents", "ancestors", "wholes")
# The sets around x and around y that tell something where they touch.
_PATHS = [
    *product(_CLOSE, _AROUND),
    *product(_AROUND, _CLOSE),
    *product(_CLOSE, _CLOSE),
    *product(("parents", "grandparents"), repeat=2),
    ("wholes", "wholes"),
]
_PATH_NAMES = [path_name(*path) for path in _PATHS]


def glossary_of(pack: Pack) -> Glossary:
    """A user's own lexicon replaces all that is listed, and not only the dictionary."""
    return Glossary.of([]) if "lexicon" in pack.own else pack.glossary


def label_counts(stated: Sequence[Sequence[str]]) -> Array:
    """(labels, pairs): how many of each pair's statements have each label."""
    counts = np.zeros((len(LABELS), len(stated)))
    for row, labels in enumerate(stated):
        for label in labels:
            counts[LABELS.index(label), row] += 1
    return counts


def stated_labels(batch: Batch) -> list[list[str]]:
    """For each pair, the label of each statement that has both terms."""
    glossary = glossary_of(batch.pack)
    return [
        glossary.labels(x, y) or ([] if (x, y) == pair[:2] else glossary.labels(pair.x, pair.y))
        for (x, y), pair in zip(batch.terms.tolist(), batch.pairs, strict=True)
    ]


def _surroundings(glossary: Glossary, terms: list[str]) -> dict[str, Reach]:
    """The terms around each, over several statements."""
    step, itself = glossary.step, glossary.start(terms)
    # A listed term is among its own synonyms.
    synonyms = step(itself, "synonym")
    is_other = synonyms.node != itself.node[itself.start.searchsorted(synonyms.start)]
    parents = step(synonyms, "hypernym")
    grandparents = step(parents, "hypernym")
    return {
        "term": itself,
        "synonyms": Reach(*(column[is_other] for column in synonyms)),
        "antonyms": step(synonyms, "antonym"),
        "parents": parents,
        "grandparents": grandparents,
        "ancestors": step(grandparents, "hypernym"),
        "wholes": step(synonyms, "holonym"),
        "kinds": step(itself, "hyponym"),
    }


class GlossaryStatements(MirroredGroup):
    reads, parts = "lexicon", (*WORD_VECTORS, "glossary")

    def origins(self, pack: Pack) -> frozenset[str]:
        return glossary_of(pack).origins

    def extract(self, batch: Batch) -> Columns:
        counts = label_counts(stated_labels(batch))
        columns = dict(zip(map(sided, LABELS), np.log1p(counts), strict=True))
        terms, sides = distinct(batch.terms)
        around = _surroundings(glossary_of(batch.pack), terms)
        touching = overlaps({name: around[name] for name in (*_CLOSE, *_AROUND)}, sides)
        columns |= {name: touching[name] for name in _PATH_NAMES}
        for name in "term", "kinds", "parents":
            sizes = np.log1p(np.bincount(around[name].start, minlength=len(terms)))[sides]
            columns |= {f"{name} of X": sizes[::2], f"{name} of Y": sizes[1::2]}
        listed = (columns["term of X"] > 0) & (columns["term of Y"] > 0)
        return where_known(listed | (counts.sum(axis=0) > 0), columns)
