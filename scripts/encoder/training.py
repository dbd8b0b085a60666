"""Fine-tune the layers that read a pair, and the vector that stands for a term.

The layers that read a term alone stay as published. So each term is read once, at 8 bits, by the
same code that will read it for users, and a CPU gets through three times as many pairs.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spacy_paradigm.lang.encoder import TermEncoder
from spacy_paradigm.util.arrays import Array

from .batches import Packed, pack_pairs
from .examples import INVERSE, Examples
from .export import encoder_state
from .network import Checkpoint

BATCH_ROWS = 16
# So many pairs are drawn, and their new terms read, at a time.
ROUND_PAIRS = 20_000
LAYER_RATE, HEAD_RATE, WARM_UP_STEPS = 4e-4, 1e-3, 60
VARIANT_SHARE = 0.05
SMOOTHING = 0.02
# Training sees only a part of the pairs, so it favours the sure ones, and those of common terms.
WEIGHT_POWER, COMMON_FACTOR = 1.3, 1.5
MATCH_BATCH, MATCH_EPOCHS, MATCH_RATE, MATCH_SHARPNESS = 512, 12, 3e-3, 20


class Reader:
    """Remembers the lower layers' states of every term."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.encoder = TermEncoder(encoder_state(checkpoint))
        self.states: dict[str, Array] = {}

    def __call__(self, terms: Sequence[str]) -> list[Array]:
        new = [term for term in dict.fromkeys(terms) if term not in self.states]
        self.states.update(zip(new, self.encoder.read_alone(new), strict=True))
        return [self.states[term] for term in terms]


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    logs = logits.log_softmax(1)
    among_allowed = logs.masked_fill(~allowed, -math.inf).logsumexp(1)
    return -((1 - SMOOTHING) * among_allowed.mean() + SMOOTHING * logs.mean())


def batches(examples: Examples, read: Reader, size: int) -> Iterator[tuple[Packed, Tensor]]:
    """So many pairs in all, each in a random order, with the labels that each may have."""
    random = np.random.default_rng(0)
    common = examples.is_common[examples.labelled].all(axis=1)
    weights = examples.weights.astype(float) ** WEIGHT_POWER * np.where(common, COMMON_FACTOR, 1)
    for start in range(0, size, ROUND_PAIRS):
        rows = random.choice(
            len(weights), min(ROUND_PAIRS, size - start), p=weights / weights.sum()
        )
        pairs, allowed = examples.labelled[rows], examples.allowed[rows]
        turned = random.random((len(rows), 1)) < 0.5
        allowed = np.where(turned, allowed[:, INVERSE], allowed)
        terms = [
            (examples.variants if random.random() < VARIANT_SHARE else examples.texts)[number]
            for number in np.where(turned, pairs[:, ::-1], pairs).ravel()
        ]
        for packed in pack_pairs(read(terms), BATCH_ROWS):
            yield packed, torch.from_numpy(allowed[: packed.size])
            allowed = allowed[packed.size :]


def train_pairs(checkpoint: Checkpoint, examples: Examples, read: Reader, size: int) -> None:
    network = checkpoint.network
    layers = list(network.layers[network.shape.alone_layers :].parameters())
    head = [*network.head.parameters(), network.sides]
    groups = [{"params": layers, "peak": LAYER_RATE}, {"params": head, "peak": HEAD_RATE}]
    optimizer, done = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True), 0
    for step, (packed, allowed) in enumerate(batches(examples, read, size), 1):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(step / WARM_UP_STEPS, 1, 1.5 * (1 - done / size))
        loss = partial_label_loss(network(packed), allowed)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(layers + head, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        done += packed.size
        if done % ROUND_PAIRS == 0:
            print(f"{done:,} pairs, loss {loss.item():.2f}", flush=True)


def train_vectors(checkpoint: Checkpoint, examples: Examples, read: Reader, size: int) -> None:
    """Each term must be nearer to its synonym than to the other terms of a batch."""
    random = np.random.default_rng(0)
    synonyms = np.flatnonzero(examples.allowed[:, 0] & (examples.allowed.sum(axis=1) == 1))
    weights = examples.weights[synonyms].astype(float) ** 2
    rows = random.choice(synonyms, min(size, len(synonyms)), False, weights / weights.sum())
    states = read([examples.texts[number] for number in examples.labelled[rows].ravel()])
    means = torch.from_numpy(np.array([term.mean(axis=0, dtype=np.float32) for term in states]))
    # The states share a large common direction, which would slow learning down.
    centre, projection = means.mean(0), checkpoint.network.vector
    pairs, optimizer = (
        (means - centre).unflatten(0, (-1, 2)),
        torch.optim.AdamW(projection.parameters()),
    )
    for epoch in range(MATCH_EPOCHS):
        optimizer.param_groups[0]["lr"] = MATCH_RATE * (1 - epoch / MATCH_EPOCHS)
        for batch in pairs[random.permutation(len(pairs))].split(MATCH_BATCH):
            x, y = functional.normalize(projection(batch), dim=-1).unbind(1)
            logits, own = MATCH_SHARPNESS * x @ y.T, torch.arange(len(x))
            (
                functional.cross_entropy(logits, own) + functional.cross_entropy(logits.T, own)
            ).backward()
            optimizer.step()
            optimizer.zero_grad()
    with torch.no_grad():
        projection.bias.sub_(projection.weight @ centre)
