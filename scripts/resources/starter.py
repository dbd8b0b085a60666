"""Train the starter model on pairs in the situations that it will meet.

The encoder and the glossary know most of the listed pairs, so a model trained on those would trust
them blindly. Most of its pairs come from topics that the encoder never read, and it is trained with
a glossary that lacks them.
"""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.splits import assign_folds
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.catalog import make_groups
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.models.stacked import FOLDS, Blocks, Stacked
from spacy_paradigm.pairs.pair import LABELS, Pair, unordered_keys
from spacy_paradigm.util.arrays import Array
from spacy_paradigm.util.hashset import HashSet
from spacy_paradigm.util.storage import State, write_state

from ..term_lists import LISTS, read_term_lists
from .glossary import build_glossary
from .starter_pairs import training_pairs

GROUPS = (
    *("association", "frames", "lexicon_patterns"),
    *("form", "term_form"),
    *("lexicon", "glossary", "term_network", "term_encoder"),
)
BALANCE = 0.3
# A pair that somebody asks about is related more often than the pairs that we find in text, and
# people call more things synonyms than our lists do. These factors correct each label's odds.
ASKED_ODDS = {"synonym": 2, "hypernym": 1.2, "hyponym": 1.2, "unrelated": 0.4}
ASKED_ODDS |= {"holonym": 0.6, "meronym": 0.6}
# The German lists are the stricter about synonyms.
OWN_ODDS = {"de": {"synonym": 3}}
HIDDEN = {("lexicon",): 0.1, ("lexicon", "vectors"): 0.08, ("encoder",): 0.2}
# From these scores on, the encoder hardly ever changes the label, so it is not asked.
SURE = dict.fromkeys(LABELS, 0.9) | {"unrelated": 0.75}
CORPUS_SHARE = 1 / 12
BATCH_SIZE = 1000
# An excerpt has up to three sentences in which a pair's terms stand at most so far apart.
MAX_GAP, MAX_EXCERPTED = 4, 3
# A corpus sets two terms against each other if it joins them so often, and in this share of the
# rarer one's places. It equates them if it calls one by the other's name at all.
MIN_JOINED, MIN_JOINED_SHARE = 4, 0.03
OVERRULED_COPIES = 2
_JOINING = ("and", "or", "list", "either", "both", "contrast")


class Rows(NamedTuple):
    """Features, and for each of their rows the number of the pair whose label it has."""

    blocks: Blocks
    pairs: Array

    def take(self, rows: Array) -> "Rows":
        blocks = {g: {n: v[rows] for n, v in found.items()} for g, found in self.blocks.items()}
        return Rows(blocks, self.pairs[rows])

    def beside(self, other: "Rows") -> "Rows":
        """These rows with the other's groups too."""
        return Rows(other.blocks | self.blocks, self.pairs)


def extract(names: Sequence[str], batch: Batch, numbers: Array) -> Rows:
    """Two rows for each pair. Pair n has the number 2n as it is, and 2n + 1 turned round."""
    model, found = Stacked(make_groups(names)), []
    for start in range(0, len(batch), BATCH_SIZE):
        rows = slice(start, start + BATCH_SIZE)
        part = Batch(batch.pairs[rows], batch.index, batch.pack, batch.entries[rows])
        found.append((len(part), own := model.extract(part), model.extract_swapped(part, own)))

    def column(group: str, name: str) -> Array:
        # A group leaves out the columns that no pair of a batch has.
        both = [
            np.stack([view[group].get(name, np.full(size, np.nan)) for view in views], axis=1)
            for size, *views in found
        ]
        return np.concatenate(both).ravel()

    blocks = {
        group: {name: column(group, name) for name in {n for _, b, _ in found for n in b[group]}}
        for group in model.groups
    }
    return Rows(blocks, (2 * numbers[:, None] + [0, 1]).ravel())


def excerpt(batch: Batch, folder: Path) -> Index:
    """A few close sentences of each pair, which is what a user's small corpus looks like."""
    found, random = batch.sample, np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(found.second - found.gap <= MAX_GAP))
    rows = rows[found.pair[rows].argsort(kind="stable")]
    pairs = found.pair[rows]
    rows = rows[np.arange(len(rows)) - pairs.searchsorted(pairs) <= pairs % MAX_EXCERPTED]
    masks = [
        np.isin(np.arange(len(segment.lines)), found.sentence[rows][found.segment[rows] == number])
        for number, segment in enumerate(batch.index.segments)
    ]
    return batch.index.select(masks, folder)


class Evidence(NamedTuple):
    """`general` has a row for each pair. The others have rows for those that a corpus has."""

    general: Rows
    corpora: list[Rows]
    excerpts: list[Rows]


def gather(pairs: list[Pair], pack: Pack, indexes: Sequence[Index]) -> Evidence:
    of_corpus = [name for name, group in make_groups(GROUPS).items() if group.reads == "corpus"]
    others = [name for name in GROUPS if name not in of_corpus]

    def in_corpus(index: Index, numbers: Array) -> Iterator[tuple[Batch, Array]]:
        batch = Batch([pairs[number] for number in numbers], index, pack)
        rows = np.flatnonzero([x.frequency and y.frequency for x, y, _ in batch.entries])
        if len(rows):
            yield batch.take(rows), numbers[rows]

    everything = np.arange(len(pairs))
    general = extract(others, Batch(pairs, Index(pack.lang), pack), everything)
    corpora, excerpts = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for index in *indexes, indexes[0].thinned(CORPUS_SHARE, Path(scratch)):
            for batch, numbers in in_corpus(index, everything):
                corpora.append(extract(of_corpus, batch, numbers))
                if index is indexes[0]:
                    met = np.flatnonzero(batch.meetings)
                    for rows in np.array_split(met, 1 + len(met) // BATCH_SIZE):
                        small = excerpt(batch.take(rows), Path(scratch))
                        excerpts += [
                            extract(of_corpus, *f) for f in in_corpus(small, numbers[rows])
                        ]
    return Evidence(general, corpora, excerpts)


def situations(evidence: Evidence, labels: Array) -> Iterator[Rows]:
    general, random = evidence.general, np.random.default_rng(0)
    for rows in evidence.corpora:
        yield rows.beside(general.take(rows.pairs))
        yield from _overruling(rows, general, labels, random)
    for rows in evidence.excerpts:
        rows = rows.take(np.flatnonzero(_column(rows, "association", "close") > 0))
        yield rows.beside(general.take(rows.pairs))
        # The same sentences about terms that nothing knows, of which the encoder makes anything.
        # Who asks about such a pair has seldom picked it at random.
        asked = (labels[rows.pairs] != "unrelated") | (random.random(len(rows.pairs)) < 1 / 2)
        rows = rows.take(np.flatnonzero(asked))
        guesses = general.take(random.integers(len(labels), size=len(rows.pairs))).blocks
        unfamiliar = {f"familiar {side}": np.zeros(len(rows.pairs)) for side in "XY"}
        yield rows.beside(Rows({"term_encoder": guesses["term_encoder"] | unfamiliar}, rows.pairs))
    yield general


def _column(rows: Rows, group: str, name: str) -> Array:
    return np.nan_to_num(rows.blocks[group][name])


def _overruling(
    rows: Rows, general: Rows, labels: Array, random: np.random.Generator
) -> Iterator[Rows]:
    """Pairs with clear sentences, given what the pack knows of other pairs with another label.

    Statutes set Miete against Pacht, which a dictionary lists as synonyms. Such pairs are too rare
    in general text to be learned from, so they are put together.
    """

    def count(*families: str) -> Array:
        names = [f"{family} {side}" for family in families for side in "XY"]
        return np.sum([np.expm1(_column(rows, "frames", name)) for name in names], axis=0)

    rarer = np.expm1(_column(rows, "association", "rarer"))
    joined = count(*_JOINING) >= np.maximum(MIN_JOINED, MIN_JOINED_SHARE * rarer)
    apart = joined & (count("alias", "gloss", "bracket") == 0)
    cases = [
        (apart, "cohyponym", "synonym"),
        (apart, "antonym", "synonym"),
        (count("alias") > 0, "synonym", "cohyponym"),
        (count("alias") > 0, "synonym", "unrelated"),
    ]
    for is_clear, label, believed in cases:
        clear = np.flatnonzero(is_clear & (labels[rows.pairs] == label))
        chosen = rows.take(clear.repeat(OVERRULED_COPIES))
        others = random.choice(np.flatnonzero(labels == believed), len(chosen.pairs))
        if label == "antonym":
            # Near synonyms that a text sets against each other are siblings, and no opposites.
            siblings = random.choice(np.flatnonzero(labels == "cohyponym"), len(others))
            chosen = chosen._replace(pairs=siblings)
        yield chosen.beside(general.take(others))


def fit(
    lang: str, pairs: list[Pair], evidence: Evidence, groups: Sequence[str] = GROUPS
) -> Stacked:
    model = Stacked(make_groups(groups), balance=BALANCE)
    model.labels = list(LABELS)
    labels = np.array([view.label for pair in pairs for view in (pair, pair.swapped())])
    found = list(situations(evidence, labels))
    numbers = np.concatenate([rows.pairs for rows in found])
    blocks = [{name: rows.blocks.get(name, {}) for name in model.groups} for rows in found]
    targets = np.array([LABELS.index(label) for label in labels])[numbers]
    model.fit_blocks(blocks, targets, assign_folds(pairs, FOLDS)[numbers // 2], HIDDEN)
    odds = ASKED_ODDS | OWN_ODDS.get(lang, {})
    shift = np.log([odds.get(label, 1) for label in LABELS]) / model.trust[0]
    for network in model.networks:
        _, bias = network.layers[-1]
        bias += shift
    return model


def starter_state(model: Stacked, pairs: list[Pair], pack: Pack, lists: Path) -> State:
    listed = read_term_lists(pack.lang, lists)
    taught = unordered_keys([*pairs, *(row for s in listed for row in s.rows())])
    networks = [network.halved() for network in model.networks]
    state = model.get_state() | {"networks": networks, "taught": HashSet.of(taught).gaps}
    return state | {"sure": SURE, "spells_out": True}


def main(
    lang: str,
    indexes: list[Path],
    folder: Path | None = None,
    lists: Path = LISTS,
    share: float = 1,
) -> None:
    """Write the glossary and the starter. The first index is of general text."""
    folder, statements = folder or DATA / lang, read_term_lists(lang, lists)
    write_state(folder / "glossary.bin", build_glossary(statements).state)
    reduced = build_glossary(statement for statement in statements if not statement.is_held)
    pack = Pack.in_folder(lang, folder).with_own(glossary=reduced.state)
    pairs = training_pairs(pack, lists, share)
    model = fit(lang, pairs, gather(pairs, pack, [Index.open(index) for index in indexes]))
    write_state(folder / "starter.bin", starter_state(model, pairs, pack, lists))


if __name__ == "__main__":
    typer.run(main)
