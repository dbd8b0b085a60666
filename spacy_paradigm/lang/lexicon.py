"""A lexicon as weighted graphs over words and concepts (sets of synonyms)."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array, Strings, find, offsets_of, ranges
from ..util.storage import State
from .normalize import word_key, word_keys

# Each graph, and whether its sources are words or concepts.
GRAPHS = {
    **dict.fromkeys(["concepts", "antonyms", "associated"], "word"),
    **dict.fromkeys(["members", "parents", "similar", "opposites"], "concept"),
}
_MUTUAL = ("antonyms", "associated", "similar", "opposites")
MAX_EDGES = 24
MIN_WEIGHT = 0.04
# An edge's weight is stored in one byte.
_CERTAIN = 255
# For sorting, a path is one integer. Its loss is 1 less its weight, in fixed point.
_NODE_BITS, _LOSS_BITS = 24, 10
_START_SHIFT = _NODE_BITS + _LOSS_BITS
_MAX_NODE, _MAX_LOSS = (1 << _NODE_BITS) - 1, (1 << _LOSS_BITS) - 1


class Reach(NamedTuple):
    """Nodes reached from each of several starting words, sorted by word. Each: (reached,)."""

    start: Array
    node: Array
    weight: Array

    def plus(self, *others: "Reach") -> "Reach":
        return Reach(*map(np.concatenate, zip(self, *others, strict=True))).strongest(4 * MAX_EDGES)

    def strongest(self, limit: int) -> "Reach":
        """Each node once, by its best path, and at most `limit` nodes for a starting word."""
        if not len(self.start):
            return self
        # Start, node and loss share one integer, so that plain sorting does the work.
        loss = np.rint((1 - self.weight) * _MAX_LOSS).astype(np.int64)
        by_node = np.sort(self.start << _START_SHIFT | self.node << _LOSS_BITS | loss)
        paths = by_node >> _LOSS_BITS
        best = by_node[np.append(True, paths[1:] != paths[:-1])]
        start, node, loss = best >> _START_SHIFT, best >> _LOSS_BITS & _MAX_NODE, best & _MAX_LOSS

        by_loss = np.sort(start << _START_SHIFT | loss << _NODE_BITS | node)
        # The starts are sorted as before. A row is within the limit if its word has fewer above it.
        within = np.ones(len(start), bool)
        within[limit:] = start[limit:] != start[:-limit]
        kept = by_loss[within]
        loss = kept >> _NODE_BITS & _MAX_LOSS
        return Reach(start[within], kept & _MAX_NODE, 1 - loss / _MAX_LOSS)


class Lexicon:
    """Words are sorted by their case-blind key. An edge's weight is 1 where it is certain."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.origins = frozenset(state["origins"])
        self.words = Strings.from_data(state["words"])
        self._offsets = {name: offsets_of(state[name]["sizes"]) for name in GRAPHS}

    def start(self, words: Sequence[str]) -> Reach:
        nodes = find(self.state["keys"], word_keys(words))
        known = np.flatnonzero(nodes >= 0)
        return Reach(known, nodes[known], np.ones(len(known)))

    def __contains__(self, word: str) -> bool:
        keys, key = self.state["keys"].data, word_key(word)
        place = bisect_left(keys, key)
        return place < len(keys) and keys[place] == key

    def step(
        self, reach: Reach, graph: str, limit: int = MAX_EDGES, weakest: float = MIN_WEIGHT
    ) -> Reach:
        """Follow one kind of edge. Weights multiply along a path."""
        if not len(reach.node):
            return reach
        edges = self.state[graph]
        sizes = edges["sizes"][reach.node]
        rows = ranges(self._offsets[graph][reach.node], sizes)
        weight = reach.weight.repeat(sizes) * edges["weights"][rows] / _CERTAIN
        strong = weight >= weakest
        nodes = edges["targets"][rows[strong]].astype(np.int64)
        return Reach(reach.start.repeat(sizes)[strong], nodes, weight[strong]).strongest(limit)


class LexiconBuilder:
    def __init__(self) -> None:
        self.origins: set[str] = set()
        self.spellings: dict[str, str] = {}
        self.edges: dict[str, dict[Hashable, dict[Hashable, float]]]
        self.edges = {name: defaultdict(dict) for name in GRAPHS}

    def add_sense(self, word: str, concept: Hashable, weight: float = 1.0) -> None:
        self.link("concepts", self._word(word), concept, weight)
        self.link("members", concept, self._word(word), weight)

    def link_words(self, graph: str, x: str, y: str, weight: float = 1.0) -> None:
        self.link(graph, self._word(x), self._word(y), weight)

    def link(self, graph: str, source: Hashable, target: Hashable, weight: float = 1.0) -> None:
        reverse = [(target, source)] if graph in _MUTUAL else []
        for a, b in [(source, target), *reverse]:
            edges = self.edges[graph][a]
            edges[b] = max(weight, edges.get(b, 0))

    def build(self, without: Iterable[str] = ()) -> Lexicon:
        """`without` names words to leave out."""
        words = sorted(self.spellings.keys() - {word.lower() for word in without})
        keys = word_keys(words)
        words = [words[row] for row in keys.argsort()]
        nodes = {"word": _numbered(words), "concept": _numbered(self._concepts())}
        state: State = {"origins": sorted(self.origins), "keys": np.sort(keys)}
        state["words"] = Strings.of(self.spellings[word] for word in words).data
        for name, source_kind in GRAPHS.items():
            target_kind = {"concepts": "concept", "members": "word"}.get(name, source_kind)
            state[name] = self._graph(name, nodes[source_kind], nodes[target_kind])
        return Lexicon(state)

    def _concepts(self) -> Iterator[Hashable]:
        for name, source_kind in GRAPHS.items():
            if source_kind == "concept":
                yield from self.edges[name]
        for parents in self.edges["parents"].values():
            yield from parents

    def _graph(self, name: str, sources: Iterable[Hashable], targets: dict[Hashable, int]) -> State:
        """Each source's strongest edges, end to end. sizes: (sources,). The others: (edges,)."""
        sizes, kept = [], []
        for source in sources:
            listed = self.edges[name].get(source, {}).items()
            edges = [(targets[target], weight) for target, weight in listed if target in targets]
            strongest = sorted(edges, key=lambda edge: (-edge[1], edge[0]))[:MAX_EDGES]
            sizes.append(len(strongest))
            kept += strongest
        return {
            "sizes": np.array(sizes, np.uint8),
            "targets": np.array([target for target, _ in kept], np.uint32),
            "weights": np.array([round(_CERTAIN * weight) for _, weight in kept], np.uint8),
        }

    def _word(self, word: str) -> str:
        key = word.lower()
        if key not in self.spellings or word == key:
            self.spellings[key] = word
        return key

    def own_concept(self, word: str) -> Hashable:
        self.add_sense(word, concept := ("word", word.lower()))
        return concept


def _numbered(nodes: Iterable[Hashable]) -> dict[Hashable, int]:
    return {node: number for number, node in enumerate(dict.fromkeys(nodes))}
