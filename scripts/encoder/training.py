"""Fine-tune the teachers, let them label pairs of near terms, and distil the student.

Each stage leaves a file in the work folder, and is skipped if that is there.
"""

import csv
import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .batches import ROW_TOKENS, Packed, Packer, to_device
from .checkpoint import Checkpoint
from .examples import INVERSE, LABELS, Array, Examples

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Rows of a batch. A CPU gets through few steps, so it takes small ones.
TEACHER_ROWS, STUDENT_ROWS = (192, 576) if DEVICE == "cuda" else (4, 8)
# The share of the time that each stage gets.
WARM_UP, TEACH, LABEL, DISTIL = 0.04, 0.32, 0.23, 0.41
LARGE_RATE, BASE_RATE, STUDENT_RATE, HEAD_RATE = 5e-5, 1e-4, 3e-4, 6e-4
VARIANT_SHARE = 0.12
SMOOTHING = 0.02
NEIGHBOURS = 40
# Of the student's pairs, so many come with a source's label; the teachers alone label the others.
LABELLED_SHARE = 0.45
MATCH_EVERY, MATCH_SHARPNESS = 6, 20
ALONE_WEIGHT = 0.3
REPORT_STEPS = 500

random = np.random.default_rng(0)


class Learner:
    """A network with the examples in its own pieces. Variants follow the texts."""

    def __init__(self, path: Path, examples: Examples) -> None:
        self.path, self.checkpoint, self.n_texts = path, Checkpoint.read(path), len(examples.texts)
        self.network = self.checkpoint.network.to(DEVICE)
        self.packer = self.packer_of(examples.texts + examples.variants)
        self.rows = STUDENT_ROWS if self.network.student else TEACHER_ROWS
        if DEVICE == "cuda":
            for layer in self.network.layers:
                layer.compile(dynamic=False)

    def packer_of(self, texts: list[str]) -> Packer:
        return Packer(self.checkpoint.tokenizer, texts, self.checkpoint.frame, DEVICE)

    def pack(self, pairs: Array) -> Packed:
        varied = random.random(pairs.shape) < VARIANT_SHARE
        return self.packer.pack(pairs + varied * self.n_texts, self.rows)

    def pair_batch(self, pairs: Array, targets: Array, rows: Array) -> tuple[Packed, Tensor]:
        """The given rows of the pairs, each in a random order, with their (labels,) targets."""
        turned = random.random((len(rows), 1)) < 0.5
        packed = self.pack(np.where(turned, pairs[rows, ::-1], pairs[rows]))
        wanted = np.where(turned, targets[rows][:, INVERSE], targets[rows])[: packed.size]
        return packed, to_device(wanted, DEVICE)

    def draws(self, weights: Array) -> Iterator[Array]:
        """For each batch, more row numbers than fit into it."""
        bounds, size = weights.cumsum(dtype=float), self.rows * ROW_TOKENS // 4
        while True:
            drawn = bounds.searchsorted(np.sort(random.random(200 * size)) * bounds[-1])
            yield from random.permutation(drawn).reshape(-1, size)

    def optimise(self, loss_of: Callable[[int], Tensor], rate: float, seconds: float) -> None:
        groups: list[dict] = [
            {"params": [], "peak": peak, "weight_decay": 0.01} for peak in (rate, HEAD_RATE)
        ]
        for name, weights in self.network.named_parameters():
            groups[name.startswith(("head", "alone_head", "vector", "sides"))]["params"] += [
                weights
            ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
        self.network.train()
        start, step, progress, total = time.monotonic(), 0, 0.0, torch.zeros((), device=DEVICE)
        while progress < 1:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min((step + 1) / 200, 1, 1.4 * (1 - progress))
            with _mixed_precision():
                loss = loss_of(step)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            step, progress, total = (
                step + 1,
                (time.monotonic() - start) / seconds,
                total + loss.detach(),
            )
            if step % REPORT_STEPS == 0:
                print(f"{self.path.name}: {progress:.0%}, loss {total / REPORT_STEPS:.3f}")
                total.zero_()
        print(f"{self.path.name}: {step} steps")
        self.network.eval()

    @torch.no_grad()
    def predict(self, pairs: Array, packer: Packer | None = None) -> Array:
        """(2, pairs, labels): probabilities from all layers, and from each term's own mean."""
        with _mixed_precision():
            batches = (packer or self.packer).all(pairs, self.rows)
            logits = [torch.stack(self.network.eval()(packed)) for packed in batches]
        return torch.cat(logits, 1).float().softmax(-1).cpu().numpy()

    def report(self, tests: Path) -> None:
        """Print the accuracy on each pair file, which no stage trains on."""
        for path in sorted(tests.glob("*.tsv")):
            rows = list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))
            packer = self.packer_of([row[side] for row in rows for side in "xy"])
            found = self.predict(np.arange(2 * len(rows)).reshape(-1, 2), packer)
            np.save(tests / f"{path.stem}.{self.path.stem}.npy", found.astype(np.float16))
            right = np.array(LABELS)[found.argmax(-1)] == [row["label"] for row in rows]
            alone = f"; terms alone {right[1].mean():.3f}" * self.network.student
            print(f"{self.path.name} on {path.name}: {right[0].mean():.3f}{alone}")


def _mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    logs = logits.float().log_softmax(1)
    among_allowed = logs.masked_fill(~allowed, -math.inf).logsumexp(1)
    return -((1 - SMOOTHING) * among_allowed.mean() + SMOOTHING * logs.mean())


def match_loss(student: Learner, examples: Examples) -> Tensor:
    """Each text must be nearer to its match than to the others of the batch."""
    rows = random.integers(len(examples.matches), size=student.rows * ROW_TOKENS // 4)
    x, y = student.network.vectors(student.pack(examples.matches[rows])).unbind(1)
    logits, own = MATCH_SHARPNESS * x @ y.T, torch.arange(len(x), device=DEVICE)
    return (functional.cross_entropy(logits, own) + functional.cross_entropy(logits.T, own)) / 4


def train_on_sources(learner: Learner, examples: Examples, rate: float, seconds: float) -> None:
    draws = learner.draws(examples.weights)

    def loss_of(step: int) -> Tensor:
        if learner.network.student and step % 2:
            return match_loss(learner, examples)
        packed, allowed = learner.pair_batch(examples.labelled, examples.allowed, next(draws))
        return partial_label_loss(learner.network(packed)[0], allowed)

    learner.optimise(loss_of, rate, seconds)


@torch.no_grad()
def find_neighbours(student: Learner, terms: Array) -> Array:
    """(terms, NEIGHBOURS): the nearest other terms, as rows of the texts."""
    with _mixed_precision():
        batches = student.packer.all(np.resize(terms, ((len(terms) + 1) // 2, 2)), student.rows)
        vectors = torch.cat([student.network.vectors(packed) for packed in batches])
        vectors = vectors.flatten(0, 1)[: len(terms)]
        found = [(block @ vectors.T).topk(NEIGHBOURS + 1)[1] for block in vectors.split(2048)]
    return terms[torch.cat(found)[:, 1:].cpu().numpy()]


def open_pairs(examples: Examples, neighbours: Array, size: int) -> Array:
    """Pairs like those that users ask about: mostly near in meaning, and with no known label."""

    def draw(weights: Array, share: float) -> Array:
        bounds = weights.cumsum(dtype=float)
        return bounds.searchsorted(random.random(int(share * size)) * bounds[-1])

    def near(terms: Array) -> Array:
        return neighbours[terms, (NEIGHBOURS * random.random(len(terms)) ** 2).astype(int)]

    first, second = draw(examples.prominence, 0.45), draw(examples.prominence, 0.12)
    # One term of a labelled pair is replaced by a neighbour, which often keeps the relation.
    known = random.permuted(examples.labelled[draw(examples.weights, 0.33)], axis=1)
    parts = [
        np.stack([first, near(first)], 1),
        np.stack([second, near(near(second))], 1),
        np.stack([known[:, 0], near(known[:, 1])], 1),
        random.choice(examples.mined, int(0.08 * size)),
        draw(examples.prominence, 0.04)[: 2 * int(0.019 * size)].reshape(-1, 2),
    ]
    pairs = np.sort(np.vstack(parts), axis=1).astype(np.int64)
    keys = random.permutation(np.unique(pairs[:, 0] << 32 | pairs[:, 1]))
    return random.permuted(np.stack([keys >> 32, keys & 0xFFFFFFFF], 1), axis=1)


def label(
    teachers: list[Learner], examples: Examples, unlabelled: Array, seconds: float
) -> dict[str, Any]:
    """The student's pairs, targets and weights: all labelled ones, and others while time lasts."""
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
    weights = LABELLED_SHARE * examples.weights / examples.weights.sum(dtype=float)
    return {
        "pairs": np.vstack([examples.labelled, unlabelled[:done]]),
        "targets": np.vstack(targets),
        "weights": np.append(weights, np.full(done, (1 - LABELLED_SHARE) / done)),
    }


def distil(student: Learner, examples: Examples, lessons: dict[str, Array], seconds: float) -> None:
    draws = student.draws(lessons["weights"])

    def loss_of(step: int) -> Tensor:
        if step % MATCH_EVERY == 0:
            return match_loss(student, examples)
        packed, targets = student.pair_batch(lessons["pairs"], lessons["targets"], next(draws))
        joint, alone = (
            functional.cross_entropy(x.float(), targets) for x in student.network(packed)
        )
        return joint + ALONE_WEIGHT * alone

    student.optimise(loss_of, STUDENT_RATE, seconds)


def train(work: Path, minutes: float) -> None:
    """From examples.npz, student.pt and teacher-*.pt in `work` to its trained-student.pt."""
    torch.manual_seed(0)
    # Each network compiles its layer for training and for labelling.
    torch._dynamo.config.recompile_limit = 32
    examples, seconds = Examples.read(work / "examples.npz"), 60 * minutes

    def stage(name: str, start: Path, run: Callable[[Learner], None]) -> Learner:
        if (work / name).exists():
            return Learner(work / name, examples)
        learner = Learner(start, examples)
        run(learner)
        learner.checkpoint.write(work / name)
        learner.report(work / "tests")
        return learner

    def warm_up(learner: Learner) -> None:
        train_on_sources(learner, examples, STUDENT_RATE / 2, WARM_UP * seconds)

    student = stage("warm-student.pt", work / "student.pt", warm_up)
    if not (work / "lessons.npz").exists():
        terms = np.flatnonzero(examples.prominence)
        neighbours = np.zeros((len(examples.texts), NEIGHBOURS), np.int32)
        neighbours[terms] = find_neighbours(student, terms)
        unlabelled = open_pairs(examples, neighbours, 14 * len(terms))
        sizes = {path: path.stat().st_size for path in sorted(work.glob("teacher-*.pt"))}

        def teach(learner: Learner) -> None:
            rate = LARGE_RATE if learner.network.shape.layers > 12 else BASE_RATE
            share = sizes[learner.path] / sum(sizes.values())
            train_on_sources(learner, examples, rate, TEACH * share * seconds)

        teachers = [stage(f"trained-{path.name}", path, teach) for path in sizes]
        np.savez(work / "lessons.npz", **label(teachers, examples, unlabelled, LABEL * seconds))
    distil(student, examples, dict(np.load(work / "lessons.npz")), DISTIL * seconds)
    student.checkpoint.write(work / "trained-student.pt")
    student.report(work / "tests")


if __name__ == "__main__":
    train(Path(sys.argv[1]), float(sys.argv[2]))
