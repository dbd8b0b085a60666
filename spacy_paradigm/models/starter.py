"""The model that ships."""

import numpy as np

from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..evidence.spelled import LONG_FORM, spelled_out
from ..features.catalog import make_groups
from ..lang.pack import Pack
from ..util.arrays import Array
from ..util.storage import State
from .base import Scores
from .stacked import Blocks, Stacked


class Starter(Stacked):
    """A stacked model that asks its encoder only where the other evidence leaves doubt.

    `sure` has for each label the score from which that evidence decides alone. If it `spells_out`,
    the groups that read the pack get the corpus's long form in place of a short one.
    """

    def set_state(self, state: State) -> None:
        super().set_state(state)
        # A saved pipeline may carry a starter that was trained for neither.
        self.sure = np.array([state.get("sure", {}).get(label, np.inf) for label in self.labels])
        self.spells_out = state.get("spells_out", False)

    def pack_parts(self) -> set[str]:
        return super().pack_parts() | ({"abbreviations"} if self.spells_out else set())

    def predict(self, batch: Batch) -> Scores:
        meant = self._meant(batch)
        scores = self._scores(*self._views_as(batch, meant), [])
        for row, pair in enumerate(meant.pairs):
            if pair != batch.pairs[row] and scores.sources[row]:
                scores.sources[row] = (LONG_FORM, *scores.sources[row])
        return scores

    def _meant(self, batch: Batch) -> Batch:
        return spelled_out(batch) if self.spells_out else batch

    def _views(self, batch: Batch) -> tuple[list[Array], Array]:
        return self._views_as(batch, self._meant(batch))

    def _views_as(self, batch: Batch, meant: Batch) -> tuple[list[Array], Array]:
        encoders = self._reading("encoder")
        tables = self._quick_tables(batch, meant)
        (inputs, present), (turned, _) = map(self._inputs, tables)
        # One network is enough to tell where there is doubt.
        first = self._probabilities([inputs, turned], [], members=1)
        rows = np.flatnonzero((first < self.sure).all(axis=1) | ~present.any(axis=1))
        if len(rows):
            tables = [table[rows] for table in tables]
            columns = np.isin(list(self.groups), encoders)[self._owner[: len(self.mean)]]
            encoded = self._both_ways(meant.take(rows), encoders)
            for table, blocks in zip(tables, encoded, strict=True):
                table[:, columns] = self._table(blocks, len(rows))
            (inputs[rows], present[rows]), (turned[rows], _) = map(self._inputs, tables)
        return [inputs, turned], present

    def _quick_tables(self, batch: Batch, meant: Batch) -> list[Array]:
        """The features of the pairs and of their reverses. The encoder's are unknown."""
        silent: Blocks = {name: {} for name in self._reading("encoder")}
        of_corpus = self._reading("corpus")
        of_pack = [name for name in self.groups if name not in (*silent, *of_corpus)]
        both = zip(self._both_ways(batch, of_corpus), self._both_ways(meant, of_pack), strict=True)
        return [self._table(silent | corpus | pack, len(batch)) for corpus, pack in both]

    def _reading(self, kind: str) -> list[str]:
        return [name for name, group in self.groups.items() if group.reads == kind]

    def _both_ways(self, batch: Batch, names: list[str]) -> list[Blocks]:
        blocks = self.extract(batch, names)
        return [blocks, self.extract_swapped(batch, blocks)]


def load_starter(pack: Pack) -> Starter:
    state = pack.starter
    if not state:
        raise ParadigmError(
            f"There is no starter model for '{pack.lang}'. Fit one on labelled pairs."
        )
    model = Starter(make_groups(state["groups"]))
    model.set_state(state)
    return model
