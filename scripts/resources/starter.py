"""Train the starter model, and measure it on words that it has never seen.

The shipped lexicon and network know most of the listed pairs, so a model trained with them would
learn to trust them blindly. It is trained with copies that lack some lines of the lists and all
the test words, and then ships with the full ones.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.metrics import summarise
from spacy_paradigm.evaluation.splits import assign_folds
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.catalog import make_groups
from spacy_paradigm.features.group import label_numbers
from spacy_paradigm.lang.normalize import word_keys
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.models.classifier import Classifier
from spacy_paradigm.models.stacked import FOLDS, Blocks, Stacked
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import LABELS, Pair
from spacy_paradigm.thesaurus.candidates import MAX_GAP
from spacy_paradigm.util.arrays import Array
from spacy_paradigm.util.storage import read_state, write_state

from .lexicon import LISTS, Line, make_builder, read_lists
from .weights import LexiconPairs, train_weights

HELD_LINES, TEST_WORDS = 0.35, 0.16
# Pairs a label from the held-out lines, from the other lines, and from the whole lexicon.
FROM_HELD, FROM_KEPT, FROM_LEXICON = 2200, 900, 700
JUDGED_REPEATS = 2
TEST_PAIRS = 150
CORPUS_SHARES = (1 / 8, 1 / 64)
EXCERPT_PAIRS, EXCERPT_REPEATS = 1000, 3
HIDDEN = {
    ("corpus",): 0.35,
    ("lexicon",): 0.1,
    ("corpus", "lexicon"): 0.05,
    ("lexicon", "vectors"): 0.2,
}


def is_test_word(words: Sequence[str]) -> np.ndarray:
    return (word_keys(words) >> np.uint64(8)) % 1000 < 1000 * TEST_WORDS


def count_test_words(pairs: list[Pair]) -> np.ndarray:
    return is_test_word([word for pair in pairs for word in pair[:2]]).reshape(-1, 2).sum(axis=1)


def without_test_words(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair, n in zip(pairs, count_test_words(pairs), strict=True) if n == 0]


def balanced(pairs: list[Pair], size: int) -> list[Pair]:
    """At most `size` distinct pairs of each label."""
    by_label = defaultdict(list)
    distinct = list({pair.key: pair for pair in pairs}.values())
    for row in np.random.default_rng(0).permutation(len(distinct)):
        by_label[distinct[row].label].append(distinct[row])
    return [pair for found in by_label.values() for pair in found[:size]]


def lexicon_pairs(pack: Pack, size: int) -> list[Pair]:
    rows, labels = LexiconPairs(pack).draw(np.random.default_rng(2), size)
    words = np.array(pack.vectors.words, object)[rows]
    return [Pair(x, y, LABELS[label]) for (x, y), label in zip(words, labels, strict=True)]


def listed_pairs(lines: list[Line], everything: list[Line]) -> list[Pair]:
    """A line's pairs. Man and woman share a category, but the closer relation is the label."""
    closer = {
        frozenset(pair.key)
        for line in everything
        for pair in line.pairs()
        if pair.label not in ("cohyponym", "unrelated")
    }
    pairs = [pair for line in lines for pair in line.pairs()]
    return [
        p
        for p in pairs
        if p.label not in ("cohyponym", "unrelated") or frozenset(p.key) not in closer
    ]


def reduced_resources(pack: Pack, kept: list[Line], index: Index, cache: Path) -> Pack:
    if not cache.exists():
        builder = make_builder(pack.lang, kept)
        words = list(builder.spellings)
        own = {"lexicon": builder.build(np.array(words, object)[is_test_word(words)]).state}
        write_state(cache, own | {"weights": train_weights(pack.with_own(**own), index)})
    return pack.with_own(**read_state(cache))


def excerpt(batch: Batch, folder: Path) -> Batch:
    """The pairs that stand close somewhere, over a corpus of just one to three such sentences each.

    This is what a user's small corpus looks like.
    """
    found, random = batch.sample, np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(found.second - found.gap <= MAX_GAP))
    rows = rows[found.pair[rows].argsort(kind="stable")]
    pairs = found.pair[rows]
    rows = rows[np.arange(len(rows)) - pairs.searchsorted(pairs) <= pairs % 3]
    masks = [
        np.isin(np.arange(len(segment.lines)), found.sentence[rows][found.segment[rows] == number])
        for number, segment in enumerate(batch.index.segments)
    ]
    close = [batch.pairs[row] for row in np.unique(pairs)]
    return Batch(close, batch.index.select(masks, folder), batch.pack)


def train(pairs: list[Pair], clean: list[Pair], pack: Pack, index: Index) -> Stacked:
    """`clean` are the pairs whose labels are sure enough to be learned from single sentences."""
    model = Stacked(
        {name: group for name, group in make_groups().items() if not group.learns}, balance=0.5
    )
    model.labels = list(LABELS)
    fold_of = dict(zip(pairs, assign_folds(pairs, FOLDS), strict=True))
    blocks: list[Blocks] = []
    targets: list[Array] = []
    folds: list[list[int]] = []

    def add(batch: Batch) -> None:
        blocks.append(model.extract(batch))
        blocks.append(model.extract_swapped(batch, blocks[-1]))
        targets.extend(label_numbers(view, model.labels) for view in (batch, batch.swapped))
        folds.extend([[fold_of[pair] for pair in batch.pairs]] * 2)

    with tempfile.TemporaryDirectory() as scratch:
        add(Batch(pairs, index, pack))
        for share in CORPUS_SHARES:
            add(Batch(pairs, index.thinned(share, Path(scratch)), pack))
        # Without vectors and lexicon, the words are as new as a domain's terms.
        for start in range(0, len(clean), EXCERPT_PAIRS):
            add(excerpt(Batch(clean[start:][:EXCERPT_PAIRS], index, pack), Path(scratch)))
            for block in blocks[-2:]:
                for name, group in model.groups.items():
                    if group.reads in ("vectors", "lexicon"):
                        block[name] = {}
    model.fit_blocks(blocks, np.concatenate(targets), np.concatenate(folds), HIDDEN)
    return model


def main(lang: str, index: Path, cache: Path | None = None, folder: Path | None = None) -> None:
    """`cache` keeps the reduced lexicon and network between runs."""
    folder = folder or DATA / lang
    pack = Pack.in_folder(lang, folder)
    corpus, lines = Index.open(index), read_lists(lang)
    is_held = np.random.default_rng(0).random(len(lines)) < HELD_LINES
    held, kept = (
        [line for line, h in zip(lines, is_held, strict=True) if h == want]
        for want in (True, False)
    )
    with tempfile.TemporaryDirectory() as scratch:
        reduced = reduced_resources(pack, kept, corpus, cache or Path(scratch) / "reduced.bin")
    drawn = lexicon_pairs(reduced, 60_000)
    judged = read_pairs(LISTS / f"{lang}-judged.tsv") * JUDGED_REPEATS
    clean = without_test_words(balanced(listed_pairs(held, lines), FROM_HELD) + judged)
    clean = [clean[row] for row in np.random.default_rng(0).permutation(len(clean))]
    others = balanced(listed_pairs(kept, lines), FROM_KEPT) + balanced(drawn, FROM_LEXICON)
    others += [pair for pair in drawn if pair.label == "unrelated"][-FROM_HELD:]
    # A pair that somebody asks about is related more often than one that was found in text.
    asked = [p for n, p in enumerate(clean) if p.label != "unrelated" or n % 3 == 0]
    model = train(clean + without_test_words(others), asked * EXCERPT_REPEATS, reduced, corpus)
    networks = [network.halved() for network in model.networks]
    write_state(folder / "starter.bin", model.get_state() | {"networks": networks})

    drawn = lexicon_pairs(pack, 1_000_000)
    listed = [p for pair in listed_pairs(lines, lines) for p in (pair, pair.swapped())]
    for name, test in ("lists", listed), ("whole lexicon", drawn):
        test = [pair for pair, n in zip(test, count_test_words(test), strict=True) if n == 2]
        test = balanced(test, TEST_PAIRS)
        for text in Index(lang), corpus:
            predictions = Classifier(text, reduced, fitted=model).classify(test)
            summary = summarise([str(pair.label) for pair in test], [p.label for p in predictions])
            shown = {key: summary[key] for key in ("pairs", "macro_f1", "label_f1")}
            shown["interval"] = summary["intervals"]["macro_f1"]
            print(f"{lang}, unseen words of the {name}, {text.n_tokens} tokens:", json.dumps(shown))


if __name__ == "__main__":
    typer.run(main)
