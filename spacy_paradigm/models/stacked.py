"""The default model: feature groups under a small ensemble of networks."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..features.catalog import make_groups
from ..features.group import Columns, FeatureGroup, label_numbers
from ..lang.pack import Pack
from ..pairs.pair import INVERSE, LABELS
from ..util.arrays import Array, owners, softmax
from ..util.network import Network
from ..util.storage import State
from .base import Scores

FOLDS = 5
MEMBERS = 5
# How often training hides each kind of evidence, so that the model can do without it.
HIDDEN: "Hidden" = {("corpus",): 0.45, ("lexicon",): 0.08, ("lexicon", "vectors"): 0.06}
# No label is certain, and scores near 1 would no longer rank pairs.
SMOOTHING = 0.01
MAX_DEVIATION = 6

Blocks = dict[str, Columns]
Hidden = Mapping[tuple[str, ...], float]


class Stacked:
    """With both hypernym and hyponym among its labels, it answers alike for either word order.

    `balance` has training draw rare labels more often: 0 keeps their shares, and 1 makes all equal.
    """

    needs_corpus = False

    def __init__(
        self, features: Mapping[str, FeatureGroup], *, seed: int = 0, balance: float = 0.85
    ) -> None:
        if not features or not all(isinstance(g, FeatureGroup) for g in features.values()):
            raise ParadigmError(
                "`features` needs one or more blocks that each give a FeatureGroup."
            )
        self.features, self.seed = dict(sorted(features.items())), seed
        self.groups = {name: group for name, group in self.features.items() if not group.votes}
        self.voters = {name: group for name, group in self.features.items() if group.votes}
        self.labels: list[str] = []
        self.balance = float(balance)
        self._kept_symmetric: bool | None = None

    def pack_parts(self) -> set[str]:
        everything = Pack.PARTS.keys() - {"starter", *Pack.UNCARRIED}
        listed = (everything if g.parts is None else g.parts for g in self.features.values())
        return {name for parts in listed for name in parts}

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset().union(*(group.origins(pack) for group in self.features.values()))

    def fit(self, batch: Batch) -> None:
        self.labels, self._kept_symmetric = sorted(set(batch.labels)), None
        views = [batch, batch.swapped] if self._symmetric else [batch]
        # A pair and its reverse share a fold.
        keys = ["\t".join(sorted(pair.key)) for pair in batch.pairs]
        numbers = np.unique(keys, return_inverse=True)[1]
        folds = np.random.default_rng(self.seed).permutation(numbers.max() + 1)[numbers] % FOLDS
        blocks: list[Blocks] = [{} for _ in views]
        for name, group in self.groups.items():
            found = _fit_group(group, views, folds, self.labels)
            for block, columns in zip(blocks, found, strict=True):
                block[name] = columns
        targets = np.concatenate([label_numbers(view, self.labels) for view in views])
        held_out = self.fit_blocks(blocks, targets, np.tile(folds, len(views)))
        if self.voters:
            rows = np.flatnonzero(folds == 0)
            for voter in self.voters.values():
                voter.fit(batch.take(np.flatnonzero(folds != 0)), self.labels)
            logits = [held_out[rows], *self._votes(batch.take(rows))]
            self.trust = _calibrate(np.stack(logits), targets[rows])

    def fit_blocks(
        self, blocks: Sequence[Blocks], targets: Array, folds: Array, hidden: Hidden = HIDDEN
    ) -> Array:
        """Train the networks on extracted features. Returns each row's held-out logits."""
        self.columns = {name: sorted(columns) for name, columns in blocks[0].items()}
        table = np.vstack([self._table(block, _count_rows(block)) for block in blocks])
        self.mean, self.scale = _moments(table)
        inputs, present = self._inputs(table)
        usable = present.any(axis=1)
        if len(set(targets[usable])) < 2:
            raise ParadigmError(
                "Nothing is known about the words of these pairs. Collect or attach a corpus that "
                "has them, and check the language."
            )
        self.networks, held_out = [], np.zeros((len(table), len(self.labels)))
        for member in range(MEMBERS):
            rows = np.flatnonzero(usable & ((folds != member) | (usable.sum() < 50)))
            self.networks.append(
                self._train(inputs[rows], present[rows], targets[rows], member, hidden)
            )
            held_out[folds == member] = self.networks[-1].logits(inputs[folds == member])
        self.trust = _calibrate(held_out[None, usable], targets[usable])
        return held_out

    def extract(self, batch: Batch, names: Iterable[str] | None = None) -> Blocks:
        """The features of all groups, or of the named ones."""
        groups = {name: self.groups[name] for name in (self.groups if names is None else names)}
        return {name: g.extract(batch) if _can_read(g, batch) else {} for name, g in groups.items()}

    def extract_swapped(self, batch: Batch, blocks: Blocks) -> Blocks:
        """The features of the pairs with x and y exchanged, given the batch's own."""
        return {
            name: group.extract_swapped(batch, blocks[name]) if _can_read(group, batch) else {}
            for name, group in self.groups.items()
            if name in blocks
        }

    def predict(self, batch: Batch) -> Scores:
        return self._scores(*self._views(batch), self._votes(batch))

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        """How far the label's log odds fall when each group is set to its average."""
        inputs, present = self._views(batch)
        masks = np.vstack(
            [np.ones(len(self._owner), bool), *(self._owner != np.flatnonzero(present[0])[:, None])]
        )
        masks[:, -len(self.groups) :] = True
        votes, place = self._votes(batch), self.labels.index(label)
        scores = self._probabilities([view * masks for view in inputs], votes)[:, place]
        odds = np.log((scores + 1e-6) / (1 - scores + 1e-6))
        names = [name for name, there in zip(self.groups, present[0], strict=True) if there]
        weights = dict(zip(names, (odds[0] - odds[1:]).tolist(), strict=True))
        for name, trust, vote in zip(self.voters, self.trust[1:], votes, strict=True):
            weights[name] = float(trust * (vote[0, place] - vote.mean()))
        return weights

    def get_state(self) -> State:
        state = {n: getattr(self, n) for n in ("labels", "columns", "mean", "scale", "trust")}
        state["symmetric"] = self._symmetric
        state["networks"] = [network.layers for network in self.networks]
        return state | {"groups": {name: group.state for name, group in self.features.items()}}

    def set_state(self, state: State) -> None:
        if state["groups"].keys() != self.features.keys():
            raise ParadigmError(
                f"The model was trained with the feature groups {sorted(state['groups'])}, "
                f"but its config has {sorted(self.features)}."
            )
        self.labels, self.columns = state["labels"], state["columns"]
        self.mean, self.scale, self.trust = state["mean"], state["scale"], state["trust"]
        self._kept_symmetric = state.get("symmetric")
        self.networks = [Network(layers) for layers in state["networks"]]
        for name, group in self.features.items():
            group.state = state["groups"][name]

    @property
    def _symmetric(self) -> bool:
        """Whether each label's reverse is known. It is saved, since releases add labels."""
        if self._kept_symmetric is not None:
            return self._kept_symmetric
        directed = [label for label in self.labels if label in INVERSE]
        paired = all(INVERSE[label] in directed for label in directed)
        return bool(directed) and paired and set(self.labels) <= set(LABELS)

    @property
    def _owner(self) -> Array:
        """The group of each input: its columns, and then one flag for each group."""
        sizes = np.array([len(names) for names in self.columns.values()])
        return np.append(owners(sizes), np.arange(len(sizes)))

    def _views(self, batch: Batch) -> tuple[list[Array], Array]:
        blocks = self.extract(batch)
        inputs, present = self._inputs(self._table(blocks, len(batch)))
        if not self._symmetric:
            return [inputs], present
        swapped = self._table(self.extract_swapped(batch, blocks), len(batch))
        return [inputs, self._inputs(swapped)[0]], present

    def _scores(self, views: list[Array], present: Array, votes: list[Array]) -> Scores:
        found = (tuple(compress(self.groups, row)) for row in present.tolist())
        sources = [(*names, *self.voters) if names else () for names in found]
        return Scores(self._probabilities(views, votes), sources)

    def _votes(self, batch: Batch) -> list[Array]:
        found = [voter.extract(batch) for voter in self.voters.values()]
        return [np.stack([columns[label] for label in self.labels], axis=1) for columns in found]

    def _probabilities(
        self, views: list[Array], votes: list[Array], members: int = MEMBERS
    ) -> Array:
        logits = [np.mean([n.logits(v) for n in self.networks[:members]], axis=0) for v in views]
        if len(logits) == 2:
            inverse = [self.labels.index(INVERSE.get(label, label)) for label in self.labels]
            logits[1] = logits[1][:, inverse]
        parts = np.broadcast_arrays(np.mean(logits, axis=0, dtype=float), *votes)
        return softmax(np.tensordot(self.trust, parts, 1))

    def _table(self, blocks: Blocks, size: int) -> Array:
        """(pairs, columns of the given groups). One that a group no longer gives is unknown."""
        missing = np.full(size, np.nan, np.float32)
        groups = (
            (blocks[group], names) for group, names in self.columns.items() if group in blocks
        )
        rows = [columns.get(name, missing) for columns, names in groups for name in names]
        return np.array(rows, np.float32).T

    def _inputs(self, table: Array) -> tuple[Array, Array]:
        """Standardised columns and a flag for each group; and those flags: (pairs, groups)."""
        known = np.isfinite(table)
        present = (
            known @ np.eye(len(self.groups), dtype=np.float32)[self._owner[: table.shape[1]]] > 0
        )
        standard = np.where(known, table - self.mean, 0)
        standard /= self.scale
        standard.clip(-MAX_DEVIATION, MAX_DEVIATION, out=standard)
        return np.hstack([standard, present], dtype=np.float32), present

    def _train(
        self, inputs: Array, present: Array, targets: Array, member: int, hidden: Hidden
    ) -> Network:
        reads = np.array([group.reads for group in self.groups.values()])
        shown = np.array([~np.isin(reads, kinds) for kinds in (*hidden, ())])
        masks, chances = shown[:, self._owner], [*hidden.values(), 1 - sum(hidden.values())]
        answerable = present @ shown.T
        weights = np.bincount(targets)[targets] ** -self.balance
        bounds = weights.cumsum() / weights.sum()
        identity = np.eye(len(self.labels), dtype=np.float32) * (1 - SMOOTHING)
        identity += SMOOTHING / len(self.labels)

        def draw(random: np.random.Generator) -> tuple[Array, Array]:
            rows = np.minimum(bounds.searchsorted(random.random(128)), len(bounds) - 1)
            kinds = random.choice(len(chances), len(rows), p=chances)
            kinds[~answerable[rows, kinds]] = -1
            return inputs[rows] * masks[kinds], identity[targets[rows]]

        steps = int(np.clip(len(inputs) / 5, 200, 8000))
        # The fewer the pairs, the harder the weights are pulled towards zero.
        decay = float(np.clip(8000 / len(inputs), 0.15, 2))
        return Network.train(
            draw,
            hidden=[128],
            steps=steps,
            rate=2e-3,
            dropout=0.1,
            decay=decay,
            seed=self.seed + member,
        )


def _can_read(group: FeatureGroup, batch: Batch) -> bool:
    return group.reads != "corpus" or batch.index.n_tokens > 0


def _fit_group(
    group: FeatureGroup, views: list[Batch], folds: Array, labels: list[str]
) -> list[Columns]:
    """Fit a group, and return for each view values that the group did not learn from."""
    if not group.learns:
        first = group.extract(views[0])
        return [first, *(group.extract_swapped(views[0], first) for _ in views[1:])]
    found: list[Columns] = [{} for _ in views]
    for fold in np.unique(folds):
        inside, outside = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        if len(outside):
            partial = copy.copy(group)
            partial.fit(views[0].take(outside), labels)
            for columns, view in zip(found, views, strict=True):
                for name, values in partial.extract(view.take(inside)).items():
                    columns.setdefault(name, np.full(len(folds), np.nan))[inside] = values
    group.fit(views[0], labels)
    return found


def _count_rows(blocks: Blocks) -> int:
    return max((len(values) for block in blocks.values() for values in block.values()), default=0)


def _moments(table: Array) -> tuple[Array, Array]:
    values = np.ma.masked_invalid(table)
    mean, spread = values.mean(axis=0).filled(0), values.std(axis=0).filled(0)
    # A column that seldom fires would be magnified, and one that never varied must stay silent.
    reach = np.abs(values - mean).max(axis=0).filled(0)
    scale = np.where(reach > 1e-6, np.maximum(spread, reach / MAX_DEVIATION), np.inf)
    return mean.astype(np.float32), scale.astype(np.float32)


def _calibrate(logits: Array, targets: Array) -> Array:
    """The factors that make the weighted sum of held-out logits (parts, rows, labels) likeliest."""
    from scipy.optimize import minimize

    def loss(factors: Array) -> float:
        scores = softmax(np.tensordot(factors, logits, 1))[np.arange(len(targets)), targets]
        return -np.log(scores + 1e-9).mean()

    start = np.full(len(logits), 1 / len(logits))
    return minimize(loss, start, bounds=[(0.1, 1.3)] * len(logits)).x if len(targets) else start


def default_model() -> Stacked:
    return Stacked(make_groups())
