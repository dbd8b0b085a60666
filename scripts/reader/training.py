"""Fit the reader's network to lessons."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_paradigm.util.arrays import Array, find, offsets_of, ranges
from spacy_paradigm.util.storage import State

from .lessons import Lessons
from .network import Batch, Network

MIN_WORD_CLUES, MIN_PAIR_CLUES = 60, 60
BATCH_TOKENS = 700
EPOCHS = 12
RATE, DECAY = 8e-3, 0.1
BOUNDS_WEIGHT = 0.3
# The share of the sentences that state nothing which an epoch reads.
SILENT_SHARE = 0.5
_UNKNOWN = -1


class Sentences:
    """Lessons, with each clue as a row of its table. Row 0 stands for all rare ones."""

    def __init__(self, lessons: Lessons) -> None:
        self.lessons, words, pairs = lessons, lessons.words, lessons.pairs
        self.word_clues = _frequent(words.clues, MIN_WORD_CLUES)
        self.pair_clues = _frequent(pairs.clues, MIN_PAIR_CLUES)
        self.words = find(self.word_clues, words.clues) + 1
        self.pairs = find(self.pair_clues, pairs.clues) + 1
        bounds = np.append(words.starts, len(words.clues))
        self.lengths = np.diff(bounds)
        self.first_pair = pairs.anchors[:, 0].searchsorted(bounds)
        self.states_any = np.diff(offsets_of(lessons.labels > 0)[self.first_pair]) > 0
        self.bounds = _bound_targets(lessons)

    def batches(self, rows: Array) -> Iterator[tuple[Batch, Array, Array]]:
        """Each with the rows of its places and of its pairs."""
        words, n_pairs = self.lessons.words, np.diff(self.first_pair)
        rows = rows[n_pairs[rows] > 0]
        for length in np.unique(self.lengths[rows]).tolist():
            alike = rows[self.lengths[rows] == length]
            for group in np.array_split(
                alike, -(-len(alike) * min(length, BATCH_TOKENS) // BATCH_TOKENS)
            ):
                places = words.starts[group, None] + np.arange(length)
                pairs = ranges(self.first_pair[group], n_pairs[group])
                shifts = words.starts[group] - np.arange(len(group)) * length
                columns = (
                    self.words[places],
                    words.vectors[words.types[places]],
                    (words.parents[places] - shifts[:, None]).ravel(),
                    self.pairs[pairs],
                    self.lessons.pairs.anchors[pairs] - shifts.repeat(n_pairs[group])[:, None],
                )
                yield Batch(*map(torch.from_numpy, columns)), places.ravel(), pairs


def train(sentences: Sentences, rows: Array, seed: int = 0) -> Network:
    """`rows` are the sentences to learn from."""
    torch.manual_seed(seed)
    random, lessons = np.random.default_rng(seed), sentences.lessons
    sizes = len(sentences.word_clues) + 1, len(sentences.pair_clues) + 1
    network = Network(*sizes, lessons.words.vectors.shape[1], lessons.pairs.anchors.shape[1])
    optimizer = torch.optim.AdamW(
        network.parameters(), RATE, (0.9, 0.98), weight_decay=DECAY, fused=True
    )
    for epoch in range(EPOCHS):
        is_read = sentences.states_any[rows] | (random.random(len(rows)) < SILENT_SHARE)
        batches = list(sentences.batches(random.permutation(rows[is_read])))
        for step, number in enumerate(random.permutation(len(batches))):
            progress = (epoch + step / len(batches)) / EPOCHS
            optimizer.param_groups[0]["lr"] = RATE * min(0.05 + 20 * progress, 1 - progress)
            batch, places, pairs = batches[number]
            labels, bounds = network(batch)
            targets = torch.from_numpy(sentences.bounds[places])
            is_known = targets != _UNKNOWN
            loss = cross_entropy(labels, torch.from_numpy(lessons.labels[pairs]), reduction="sum")
            loss += BOUNDS_WEIGHT * binary_cross_entropy_with_logits(
                bounds[is_known], targets[is_known], reduction="sum"
            )
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 100, foreach=True)
            optimizer.step()
    return network.eval()


def reader_state(network: Network, sentences: Sentences) -> State:
    clues = {"words": sentences.word_clues, "pairs": sentences.pair_clues}
    return {"clues": clues, "weights": network.rounded()}


def _frequent(clues: Array, least: int) -> Array:
    values, counts = np.unique(clues, return_counts=True)
    return values[counts >= least]


def _bound_targets(lessons: Lessons) -> Array:
    """(places, 2): whether a term that has come this far to the left, or right, takes the word."""
    targets = np.full((len(lessons.docs) + 1, 2), _UNKNOWN, np.float32)
    head, start, stop = lessons.terms.T
    targets[start - 1, 0] = targets[stop, 1] = 0
    targets[ranges(start, head - start), 0] = targets[ranges(head + 1, stop - head - 1), 1] = 1
    return targets
