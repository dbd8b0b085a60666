"""The pairs that the teachers label for the student: mostly ones that no source has."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from .examples import LABELS, Array, Examples
from .learner import TEACHER_ROWS, Learner, mixed_precision, random

NEIGHBOURS, BLOCK_TERMS = 40, 2048
OPEN_PAIRS_PER_TERM = 14
# The share of each way to make up a pair.
NEAR, FARTHER, REPLACED, CHAINED, MINED, ARBITRARY = 0.38, 0.08, 0.3, 0.15, 0.07, 0.02
# Of the student's pairs, so many come with a source's label; the teachers alone label the others.
LABELLED_SHARE = 0.42


class Lessons(NamedTuple):
    """pairs: (pairs, 2). targets: (pairs, labels). weights: (pairs,), how often each is drawn."""

    pairs: Array
    targets: Array
    weights: Array


@torch.no_grad()
def find_neighbours(student: Learner, examples: Examples) -> Array:
    """(texts, NEIGHBOURS): each term's nearest other terms. A definition has none."""
    terms = np.flatnonzero(examples.prominence)
    size = min(NEIGHBOURS + 1, len(terms))
    with mixed_precision():
        batches = student.packer.all(np.resize(terms, ((len(terms) + 1) // 2, 2)), student.rows)
        vectors = torch.cat([student.network.vectors(packed)[0] for packed in batches])
        vectors = vectors.flatten(0, 1)[: len(terms)]
        found = [(block @ vectors.T).topk(size)[1] for block in vectors.split(BLOCK_TERMS)]
    neighbours = np.zeros((len(examples.texts), NEIGHBOURS), np.int32)
    neighbours[terms, : size - 1] = terms[torch.cat(found)[:, 1:].cpu().numpy()]
    return neighbours


def open_pairs(examples: Examples, neighbours: Array) -> Array:
    """Pairs like those that users ask about: mostly near in meaning, and with no known label."""
    size = OPEN_PAIRS_PER_TERM * np.count_nonzero(examples.prominence)

    def draw(weights: Array, share: float) -> Array:
        bounds = weights.cumsum(dtype=float)
        return bounds.searchsorted(random.random(int(share * size)) * bounds[-1])

    def near(terms: Array) -> Array:
        return neighbours[terms, (NEIGHBOURS * random.random(len(terms)) ** 2).astype(int)]

    def known(share: float) -> Array:
        is_related = ~examples.allowed[:, LABELS.index("unrelated")]
        return random.permuted(
            examples.labelled[draw(examples.weights * is_related, share)], axis=1
        )

    first, second = draw(examples.prominence, NEAR), draw(examples.prominence, FARTHER)
    # A term's neighbour often keeps its relation to the other term, and often just fails to.
    kept, replaced = known(REPLACED).T
    # Two pairs that share a term give kinds of kinds, siblings, and parents of synonyms.
    links = known(CHAINED)
    shared, linked = links[links[:, 0].argsort(kind="stable")].T
    chained = np.stack([linked[:-1], linked[1:]], 1)[shared[:-1] == shared[1:]]
    parts = [
        np.stack([first, near(first)], 1),
        np.stack([second, near(near(second))], 1),
        np.stack([kept, near(replaced)], 1),
        chained,
        random.permutation(examples.mined)[: int(MINED * size)],
        np.stack([draw(examples.prominence, ARBITRARY) for _ in "xy"], 1),
    ]
    pairs = np.sort(np.vstack(parts), axis=1).astype(np.int64)
    keys = random.permutation(np.unique(pairs[:, 0] << 32 | pairs[:, 1]))
    return random.permuted(np.stack([keys >> 32, keys & 0xFFFFFFFF], 1), axis=1)


def label(
    teachers: Sequence[Learner], examples: Examples, unlabelled: Array, seconds: float
) -> Lessons:
    """All pairs of the sources, and the others while time lasts."""
    end = time.monotonic() + seconds

    def ask(pairs: Array) -> Array:
        return np.mean([teacher.predict(pairs)[0] for teacher in teachers], axis=0)

    opinions = ask(examples.labelled)
    # Halfway between the teachers' opinion and the source's, which has errors too.
    among_allowed = (opinions + 1e-6) * examples.allowed
    targets = [(opinions + among_allowed / among_allowed.sum(1, keepdims=True)) / 2]
    step, done = TEACHER_ROWS * 1000, 0
    while not done or (done < len(unlabelled) and time.monotonic() < end):
        targets.append(ask(unlabelled[done : done + step]))
        done += len(targets[-1])
    print(f"The teachers labelled {len(opinions):,} known pairs and {done:,} others")
    weights = LABELLED_SHARE * examples.weights.astype(float) / examples.weights.sum(dtype=float)
    return Lessons(
        np.vstack([examples.labelled, unlabelled[:done]]),
        np.vstack(targets),
        np.append(weights, np.full(done, (1 - LABELLED_SHARE) / done)),
    )
