"""Timing, samples and the rows of the results table."""

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spacy_paradigm.corpus.read.folders import list_files
from spacy_paradigm.util.files import read_text


@dataclass(frozen=True)
class Corpus:
    """Paragraphs in a seeded random order, and a scratch folder."""

    lang: str
    lines: list[str]
    folder: Path

    @classmethod
    def read(cls, lang: str, path: Path, folder: Path) -> "Corpus":
        files = [file for file in list_files([path], folder) if ".txt" in file.suffixes]
        lines = [line for file in files for line in read_text(file).split("\n") if line]
        order = np.random.default_rng(0).permutation(len(lines))
        return cls(lang, [lines[row] for row in order], folder)

    def sample(self, words: int | None = None) -> list[str]:
        if words is None:
            return self.lines
        sizes = np.array([line.count(" ") + 1 for line in self.lines[:words]])
        return self.lines[: sizes.cumsum().searchsorted(words) + 1]

    def file(self, words: int | None = None) -> Path:
        path = self.folder / f"{words or 'all'}.txt"
        if not path.exists():
            path.write_text("\n".join(self.sample(words)), "utf-8")
        return path

    @property
    def index(self) -> Path:
        """The fast index of the whole corpus."""
        path = self.folder / "index"
        if not path.exists():
            command("index", self.file(), "--lang", self.lang, "--fast", "--output", path)
        return path

    def row(self, work: str, result: str, peer: str = "", ratio: float | None = None) -> None:
        times = "" if ratio is None else f"{ratio:.2f}"
        print(f"| {self.lang} | {work} | {result} | {peer} | {times} |", flush=True)


def seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> float:
    # The benchmark's own objects must not slow down the collections of the work that it times.
    gc.freeze()
    start = time.perf_counter()
    function(*args, **kwargs)
    return time.perf_counter() - start


def cpu_seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> float:
    """Of all threads together, for a peer that has some of its own."""
    gc.freeze()
    start = time.process_time()
    function(*args, **kwargs)
    return time.process_time() - start


def latency(function: Callable[..., Any], calls: Iterable[tuple]) -> str:
    times = [1000 * seconds(function, *arguments) for arguments in calls]
    return f"median {np.median(times):.2f} ms, 99th percentile {np.percentile(times, 99):.1f} ms"


def command(*args: object) -> tuple[float, float]:
    """The seconds that a command takes, and the peak memory of its largest process in GB."""
    # A child starts with its parent's peak, so a small process stands between.
    between = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", between, sys.executable, "-m", "spacy", "paradigm"]
    start = time.perf_counter()
    done = subprocess.run([*line, *map(str, args)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, int(done.stdout) * unit / 1e9


def rate(count: int, time: float) -> str:
    return f"{float(f'{count / time:.3g}'):,.0f}/s"
