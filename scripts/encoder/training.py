"""Fine-tune the teachers, let them label pairs of near terms, and distil the student.

    python -m scripts.encoder.training WORK MINUTES

This needs only PyTorch, NumPy and tokenizers, so it can run on another machine with a GPU. Each
stage leaves a file in the work folder, and is skipped if that is there.
"""

import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .batches import to_device
from .examples import LABELS, Array, Examples
from .learner import DEVICE, Learner
from .lessons import Lessons, find_neighbours, label, open_pairs

# The share of the time that each stage gets.
WARM_UP, TEACH, LABEL, DISTIL = 0.04, 0.31, 0.24, 0.41
LARGE_RATE, BASE_RATE, STUDENT_RATE = 5e-5, 1e-4, 4e-4
BASE_LAYERS = 12
SMOOTHING = 0.02
# Of so many steps, one teaches the vectors of terms that mean the same, and one those of kinds.
ROUND_STEPS = 9
MATCH_SHARPNESS, MATCH_WEIGHT = 20, 0.5
# The vectors learn mostly from the lessons whose label is sure.
SURENESS_POWER = 5
ALONE_WEIGHT = 0.3


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    logs = logits.float().log_softmax(1)
    among_allowed = logs.masked_fill(~allowed, -math.inf).logsumexp(1)
    return -((1 - SMOOTHING) * among_allowed.mean() + SMOOTHING * logs.mean())


def match_loss(student: Learner, pairs: Array, *, to_parent: bool = False) -> Tensor:
    """Each first text must be nearer to its second than to the other seconds of the batch."""
    packed = student.pack(pairs)
    vectors, parents = student.network.vectors(packed)
    logits = MATCH_SHARPNESS * (parents if to_parent else vectors)[:, 0] @ vectors[:, 1].T
    seconds = to_device(pairs[: packed.size, 1].copy(), DEVICE)
    own = torch.arange(packed.size, device=DEVICE)
    is_repeat = (seconds[:, None] == seconds) & (own[:, None] != own)
    return MATCH_WEIGHT * functional.cross_entropy(logits.masked_fill(is_repeat, -math.inf), own)


def _drawn(learner: Learner, pairs: Array, weights: Array) -> Iterator[Array]:
    return (pairs[rows] for rows in learner.draws(weights))


def train_on_sources(learner: Learner, examples: Examples, rate: float, seconds: float) -> None:
    draws = learner.draws(examples.weights)
    matches = _drawn(learner, examples.matches, np.ones(len(examples.matches)))

    def loss_of(step: int) -> Tensor:
        if learner.network.student and step % 2:
            return match_loss(learner, next(matches))
        packed, allowed = learner.pair_batch(examples.labelled, examples.allowed, next(draws))
        return partial_label_loss(learner.network(packed)[0], allowed)

    learner.optimise(loss_of, rate, seconds)


def _sure(lessons: Lessons, forwards: str, backwards: str) -> tuple[Array, Array]:
    """Each pair in both orders, weighed by how surely it has the first label there."""
    pairs, targets, weights = lessons
    chances = targets.T[[LABELS.index(forwards), LABELS.index(backwards)]]
    return np.vstack([pairs, pairs[:, ::-1]]), (weights * chances**SURENESS_POWER).ravel()


def distil(student: Learner, examples: Examples, lessons: Lessons, seconds: float) -> None:
    draws = student.draws(lessons.weights)
    matches = _drawn(student, examples.matches, np.ones(len(examples.matches)))
    synonyms = _drawn(student, *_sure(lessons, "synonym", "synonym"))
    kinds = _drawn(student, *_sure(lessons, "hypernym", "hyponym"))

    def loss_of(step: int) -> Tensor:
        number, place = divmod(step, ROUND_STEPS)
        if place == 0:
            return match_loss(student, next(synonyms if number % 2 else matches))
        if place == ROUND_STEPS // 2:
            return match_loss(student, next(kinds), to_parent=True)
        packed, targets = student.pair_batch(lessons.pairs, lessons.targets, next(draws))
        joint, alone = (
            functional.cross_entropy(logits.float(), targets) for logits in student.network(packed)
        )
        return joint + ALONE_WEIGHT * alone

    student.optimise(loss_of, STUDENT_RATE, seconds)


def train(work: Path, minutes: float) -> None:
    """From examples.npz, student.pt and teacher-*.pt in `work` to its trained-student.pt."""
    torch.manual_seed(0)
    examples, seconds = Examples.read(work / "examples.npz"), 60 * minutes
    sizes = {path: path.stat().st_size for path in sorted(work.glob("teacher-*.pt"))}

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

    def teach(learner: Learner) -> None:
        rate = LARGE_RATE if learner.network.shape.layers > BASE_LAYERS else BASE_RATE
        share = sizes[learner.path] / sum(sizes.values())
        train_on_sources(learner, examples, rate, TEACH * share * seconds)

    student = stage("warm-student.pt", work / "student.pt", warm_up)
    if not (work / "lessons.npz").exists():
        unlabelled = open_pairs(examples, find_neighbours(student, examples))
        teachers = [stage(f"trained-{path.name}", path, teach) for path in sizes]
        lessons = label(teachers, examples, unlabelled, LABEL * seconds)
        np.savez(work / "lessons.npz", **lessons._asdict())
    distil(student, examples, Lessons(**np.load(work / "lessons.npz")), DISTIL * seconds)
    student.checkpoint.write(work / "trained-student.pt")
    student.report(work / "tests")


if __name__ == "__main__":
    train(Path(sys.argv[1]), float(sys.argv[2]))
