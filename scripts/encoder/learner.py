"""A network together with the examples in its own pieces, and the loop that optimises it."""

import csv
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .batches import ROW_TOKENS, Packed, Packer, to_device
from .checkpoint import Checkpoint
from .examples import INVERSE, LABELS, Array, Examples

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Rows of a batch. A CPU gets through few steps, so it takes small ones.
TEACHER_ROWS, STUDENT_ROWS = (192, 448) if DEVICE == "cuda" else (4, 8)
# The parts that no published model had learn at their own rate.
NEW_PARTS, NEW_RATE = ("head", "alone_head", "vector", "parent", "sides"), 6e-4
WARM_UP_STEPS, REPORT_STEPS = 200, 500
# The rate falls to zero over the last 1 / DECAY of the time.
DECAY = 1.4
VARIANT_SHARE = 0.12
DRAWN_BATCHES = 200

random = np.random.default_rng(0)


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


class Learner:
    def __init__(self, path: Path, examples: Examples) -> None:
        self.path, self.checkpoint, self.n_texts = path, Checkpoint.read(path), len(examples.texts)
        self.network = self.checkpoint.network.to(DEVICE)
        self.packer = self._packer_of(examples.texts + examples.variants)
        self.rows = STUDENT_ROWS if self.network.student else TEACHER_ROWS
        # cuDNN's attention gave a large teacher gradients that were not finite, and so did
        # compiling it.
        torch.backends.cuda.enable_cudnn_sdp(False)
        if DEVICE == "cuda" and self.network.student:
            for layer in self.network.layers:
                layer.compile(dynamic=False)

    def pack(self, pairs: Array) -> Packed:
        """As many of the pairs as fit into a batch, with some terms in another spelling."""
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
            drawn = bounds.searchsorted(np.sort(random.random(DRAWN_BATCHES * size)) * bounds[-1])
            yield from random.permutation(drawn).reshape(-1, size)

    def optimise(self, loss_of: Callable[[int], Tensor], rate: float, seconds: float) -> None:
        named = list(self.network.named_parameters())
        groups = [
            {"params": [w for name, w in named if not name.startswith(NEW_PARTS)], "peak": rate},
            {"params": [w for name, w in named if name.startswith(NEW_PARTS)], "peak": NEW_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
        self.network.train()
        start, step, progress = time.monotonic(), 0, 0.0
        total = torch.zeros((), device=DEVICE)
        while progress < 1:
            step += 1
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(step / WARM_UP_STEPS, 1, DECAY * (1 - progress))
            with mixed_precision():
                loss = loss_of(step)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            progress = (time.monotonic() - start) / seconds
            total += loss.detach()
            if step % REPORT_STEPS == 0:
                if not total.isfinite():
                    raise FloatingPointError(f"The loss of {self.path.name} is not finite.")
                print(f"{self.path.name}: {progress:.0%}, loss {total / REPORT_STEPS:.3f}")
                total.zero_()
        print(f"{self.path.name}: {step} steps")
        self.network.eval()

    @torch.no_grad()
    def predict(self, pairs: Array, packer: Packer | None = None) -> Array:
        """(2, pairs, labels): probabilities from all layers, and from each term's own mean."""
        self.network.eval()
        with mixed_precision():
            batches = (packer or self.packer).all(pairs, self.rows)
            logits = [torch.stack(self.network(packed)) for packed in batches]
        return torch.cat(logits, 1).float().softmax(-1).cpu().numpy()

    def report(self, tests: Path) -> None:
        """Print the accuracy on each pair file, which no stage trains on."""
        for path in sorted(tests.glob("*.tsv")):
            lines = path.read_text("utf-8").splitlines()
            rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
            packer = self._packer_of([row[side] for row in rows for side in "xy"])
            found = self.predict(np.arange(2 * len(rows)).reshape(-1, 2), packer)
            np.save(tests / f"{path.stem}.{self.path.stem}.npy", found.astype(np.float16))
            right = np.array(LABELS)[found.argmax(-1)] == [row["label"] for row in rows]
            alone = f"; terms alone {right[1].mean():.3f}" * self.network.student
            print(f"{self.path.name} on {path.name}: {right[0].mean():.3f}{alone}")

    def _packer_of(self, texts: list[str]) -> Packer:
        return Packer(self.checkpoint.tokenizer, texts, self.checkpoint.frame, DEVICE)
