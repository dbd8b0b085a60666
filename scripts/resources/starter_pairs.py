"""The labelled pairs that the starter learns from. Most are new to its encoder and glossary."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from random import Random

import numpy as np

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.lexicon import DIRECT_PATHS, LexiconPaths
from spacy_paradigm.features.vectors import NETWORK_LABELS
from spacy_paradigm.lang.pack import Pack
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import INVERSE, Pair

from ..encoder.judged import judged_neighbours
from ..encoder.listed import Kinship, strangers
from ..term_lists import Row, Statement, grandparents, read_term_lists, read_word_lists
from .weights import LexiconPairs

# How many pairs of each label one statement gives at most.
PER_STATEMENT = 3
# For every hundred synonyms, so many pairs of each other label are drawn.
MIX = {
    "synonym": 100,
    "antonym": 45,
    "hypernym": 110,
    "cohyponym": 65,
    "unrelated": 100,
    "holonym": 25,
}
# The number of synonyms from the held topics, from the taught ones, and from the dictionary.
FROM_HELD, FROM_TAUGHT, FROM_EVERYDAY, FROM_LEXICON = 3000, 900, 400, 300
FROM_NEIGHBOURS = 1000
# So many false parents are drawn from the glossary, from the everyday lists and from the lexicon.
FALSE_PARENTS = 2000
_UPWARDS = (*DIRECT_PATHS["hypernym"], "ancestors of X & senses of Y")


def mixed(rows: Iterable[Row], synonyms: int) -> list[Pair]:
    """Distinct pairs in the proportions of MIX, as far as there are enough."""
    by_label = defaultdict(dict)  # type: ignore[var-annotated]
    for row in rows:
        pair = Pair(*row)
        pair = pair if pair.label in MIX or pair.label not in INVERSE else pair.swapped()
        by_label[pair.label][frozenset(pair.key)] = pair
    drawn = []
    for label, share in MIX.items():
        pairs = list(by_label[label].values())
        drawn += Random(0).sample(pairs, min(len(pairs), synonyms * share // 100))
    return drawn


def stated(statements: Sequence[Statement], everything: Sequence[Statement]) -> list[Row]:
    """Some pairs of each statement, and unrelated ones from among their terms."""
    random, rows = Random(0), []
    for statement in statements:
        by_label = defaultdict(list)
        for row in statement.rows():
            by_label[row[2]].append(row)
        for found in by_label.values():
            rows += random.sample(found, min(len(found), PER_STATEMENT))
    rows += list(grandparents(statements))[::6]
    rows += [row for row in strangers(statements, Kinship(everything)) if "|" not in row[2]][::8]
    # Man and woman share a category, but the closer relation is the label.
    distant = ("cohyponym", "unrelated")
    closer = {frozenset(r[:2]) for s in everything for r in s.rows() if r[2] not in distant}
    return [row for row in rows if row[2] not in distant or frozenset(row[:2]) not in closer]


def false_parents(rows: Iterable[Row], size: int, kinship: Kinship, pack: Pack) -> list[Pair]:
    """Kinds with the parent of another, or a model learns that a general word is parent of all."""
    pairs = (Pair(*row) for row in rows if row[2] in ("hypernym", "hyponym"))
    kinds = [pair if pair.label == "hypernym" else pair.swapped() for pair in pairs]
    plain, random = [kind.y for kind in kinds if " " not in kind.y], Random(0)
    drawn = [Pair(random.choice(kinds).x, random.choice(plain), "unrelated") for _ in range(size)]
    drawn = [pair for pair in drawn if kinship.label(pair.x, pair.y, "unrelated") == "unrelated"]
    paths = LexiconPaths().extract(Batch(drawn, Index(pack.lang), pack))
    is_above = np.any([paths[name] > 0 for name in _UPWARDS], axis=0)
    return list(compress(drawn, ~is_above))


def from_lexicon(pack: Pack, size: int) -> list[Row]:
    rows, labels = LexiconPairs(pack).draw(np.random.default_rng(2), size)
    words = np.array(pack.vectors.words, object)[rows]
    return [(x, y, NETWORK_LABELS[label]) for (x, y), label in zip(words, labels, strict=True)]


def judged_pairs(pack: Pack, lists: Path) -> list[Pair]:
    """Pairs that were found in text."""
    pairs = [p for path in sorted(lists.glob(f"{pack.lang}-judged*.tsv")) for p in read_pairs(path)]
    return [pair._replace(pos=None, origin="") for pair in pairs]


def training_pairs(pack: Pack, lists: Path, share: float = 1) -> list[Pair]:
    """`share` scales their number."""
    statements = read_term_lists(pack.lang, lists)
    everyday = list(read_word_lists(pack.lang, lists))
    held = [statement for statement in statements if statement.is_held]
    taught = [statement for statement in statements if not statement.is_held]
    everything = statements + everyday
    sources = [
        (stated(held, everything), FROM_HELD),
        (stated(taught[::5], everything), FROM_TAUGHT),
        (stated(everyday, everything), FROM_EVERYDAY),
        (from_lexicon(pack, 10 * FROM_LEXICON), FROM_LEXICON),
        (list(judged_neighbours(pack.lang, held=True, lists=lists)), FROM_NEIGHBOURS),
    ]
    judged = judged_pairs(pack, lists)
    pairs = [pair for rows, size in sources for pair in mixed(rows, round(share * size))]
    kinship, size = Kinship(everything), round(share * FALSE_PARENTS)
    for rows, _ in sources[1:4]:
        pairs += false_parents(rows, size, kinship, pack) if rows else []
    return pairs + Random(0).sample(judged, round(share * len(judged)))
