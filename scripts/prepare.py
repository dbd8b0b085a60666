"""Write each language's pairs, and their 80/20 split."""

import io
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.splits import prepare, random_splits
from spacy_paradigm.lang.normalize import CLASSES
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pairs.files import read_pairs, write_table
from spacy_paradigm.pairs.pair import UNKNOWN, Pair
from spacy_paradigm.terms.entries import resolve

from .downloads import nltk_corpora
from .inputs import PAIRS, read_inputs, run
from .wordnet import ORIGINS, read_wordnet, related_pairs

MIN_FREQUENCY = 3
MAX_SENSE_RANK = 3
ALL_SENSES = 1000


def draw_pairs(index: Index, per_cell: int) -> list[Pair]:
    """WordNet pairs of words that the corpus has. Whether they meet there plays no part."""
    synsets, random = read_wordnet(nltk_corpora(), index.lang), np.random.default_rng(0)
    related = related_pairs(synsets, index.lang, MAX_SENSE_RANK)
    words = sorted({(word, pair.pos) for pair in related for word in pair[:2] if word.isalpha()})
    entries = resolve(index, installed_pack(index.lang), [(word, word, pos) for word, pos in words])
    present = {
        word
        for word, (entry, _, _) in zip(words, entries, strict=True)
        if entry.frequency >= MIN_FREQUENCY and entry.lemma == entry.text
    }
    labels = defaultdict(set)
    for pair in related_pairs(synsets, index.lang, ALL_SENSES):
        labels[frozenset(pair.key)].add(pair.label)
    candidates = [
        pair
        for pair in prepare(related)
        if {(pair.x, pair.pos), (pair.y, pair.pos)} <= present
        and len(labels[frozenset(pair.key)]) == 1
    ]
    for pos in CLASSES:
        pool = sorted({word for pair in candidates if pair.pos == pos for word in pair[:2]})
        strangers = random.choice(pool, (2 * per_cell, 2)).tolist() if pool else []
        unrelated = [Pair(x, y, "unrelated", pos, 1, ORIGINS[index.lang]) for x, y in strangers]
        candidates += [p for p in unrelated if p.x != p.y and not labels[frozenset(p.key)]]
    drawn, cells = {}, Counter[tuple[str | None, str | None]]()
    for row in random.permutation(len(candidates)):
        pair = candidates[row]._replace(strength=1)
        if frozenset(pair.key) not in drawn and cells[pair.pos, pair.label] < per_cell:
            drawn[frozenset(pair.key)] = pair
            cells[pair.pos, pair.label] += 1
    return list(drawn.values())


def write_pairs(path: Path, pairs: list[Pair]) -> None:
    table = io.StringIO()
    write_table(table, Pair._fields, pairs)
    path.write_text(table.getvalue(), "utf-8")


def main() -> None:
    shutil.rmtree(PAIRS, ignore_errors=True)
    PAIRS.mkdir()
    for inputs in read_inputs():
        if inputs.pairs:
            pairs = [pair for pair in read_pairs(inputs.pairs) if pair.label != UNKNOWN]
        else:
            pairs = draw_pairs(Index.open(inputs.index), inputs.pairs_per_cell)
        write_pairs(inputs.split("all"), pairs)
        for name, rows in zip(("train", "dev"), random_splits(pairs, 5)[0], strict=True):
            write_pairs(inputs.split(name), [pairs[row] for row in rows])
        cells, labels = (
            Counter((p.pos, p.label) for p in pairs),
            sorted({str(p.label) for p in pairs}),
        )
        print(f"{inputs.lang:6}", *(f"{label:>10}" for label in labels))
        for pos in sorted({pair.pos for pair in pairs}, key=str):
            print(f"{pos or 'any':6}", *(f"{cells[pos, label]:10}" for label in labels))


if __name__ == "__main__":
    run(main)
