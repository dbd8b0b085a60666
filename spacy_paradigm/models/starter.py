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
        reads = np.array([group.reads for group in self.groups.values()])
        names = np.array(list(self.groups), object)
        is_costly, of_corpus = reads == "encoder", reads == "corpus"
        silent: Blocks = {name: {} for name in names[is_costly]}
        in_corpus = self._both_ways(batch, names[of_corpus])
        in_pack = self._both_ways(meant, names[~of_corpus & ~is_costly])
        tables = [
            self._table(silent | corpus | pack, len(batch))
            for corpus, pack in zip(in_corpus, in_pack, strict=True)
        ]
        (inputs, present), (turned, _) = map(self._inputs, tables)

        first = self._probabilities([inputs, turned], [], members=1)
        rows = np.flatnonzero((first < self.sure).all(axis=1) | ~present.any(axis=1))
        if len(rows):
            columns = is_costly[self._owner[: len(self.mean)]]
            tables = [table[rows] for table in tables]
            encoded = self._both_ways(meant.take(rows), names[is_costly])
            for table, blocks in zip(tables, encoded, strict=True):
                table[:, columns] = self._table(blocks, len(rows))
            (inputs[rows], present[rows]), (turned[rows], _) = map(self._inputs, tables)
        return [inputs, turned], present

    def _both_ways(self, batch: Batch, names: Array) -> list[Blocks]:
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
