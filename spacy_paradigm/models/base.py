from dataclasses import dataclass
from typing import Protocol

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..util.arrays import Array
from ..util.storage import State


@dataclass(frozen=True)
class Scores:
    """values: (pairs, labels), each row summing to 1. A pair without sources is not answered."""

    values: Array
    sources: list[tuple[str, ...]]


class Model(Protocol):
    """What a function in a config's `model` block returns.

    `origins` names the lexicons that the model reads or was trained on. `pack_parts` names the
    parts of the pack that its scores depend on. A model that `needs_corpus` knows nothing else.
    """

    labels: list[str]
    needs_corpus: bool

    def pack_parts(self) -> set[str]: ...

    def origins(self, pack: Pack) -> frozenset[str]: ...

    def fit(self, batch: Batch) -> None: ...

    def predict(self, batch: Batch) -> Scores: ...

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        """How much each piece of evidence speaks for the label of the batch's one pair."""

    def get_state(self) -> State: ...

    def set_state(self, state: State) -> None: ...
