"""What the fetch step records for the steps after it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import srsly
import typer

from spacy_paradigm.cli.common import reporting
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.util.storage import write_json

CORPUS = Path("corpus")
INPUTS = CORPUS / "inputs.json"
INDEXES = CORPUS / "indexes.json"
PAIRS = CORPUS / "pairs"
TRAINING = Path("training")
METRICS = Path("metrics")


@dataclass(frozen=True)
class Inputs:
    """One language's inputs. `pairs` is None for the default ones.

    `stamp` changes when an input file does, which makes weasel run the later steps again.
    """

    lang: str
    text: str
    index: str
    pairs: str | None
    pairs_per_cell: int
    fast: bool
    sources: list[dict[str, str]]
    stamp: str

    def split(self, name: str) -> Path:
        return PAIRS / f"{self.lang}-{name}.tsv"


def write_inputs(inputs: list[Inputs]) -> None:
    write_json(INPUTS, [asdict(one) for one in inputs])


def read_inputs() -> list[Inputs]:
    if not INPUTS.exists():
        raise ParadigmError("Run the fetch step first: python -m spacy project run fetch")
    return [Inputs(**fields) for fields in srsly.read_json(INPUTS)]


def unquoted(argument: str) -> str:
    """On Windows, weasel leaves on an argument the quotes that project.yml puts around it."""
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == '"' else argument


def run(main: Callable[..., None]) -> None:
    typer.run(reporting(main))
