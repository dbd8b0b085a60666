"""A lexicon as weighted graphs over words and concepts (sets of synonyms)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array, Strings, find, offsets_of, ranges
from ..util.storage import State
from .normalize import word_keys

# Each graph, and whether its sources are words or concepts.
GRAPHS = {
    **dict.fromkeys(["concepts", "antonyms", "associated"], "word"),
    **dict.fromkeys(["members", "parents", "similar", "opposites"], "concept"),
}
_MUTUAL = ("antonyms", "associated", "similar", "opposites")
MAX_EDGES = 24
MIN_WEIGHT = 0.04


class Reach(NamedTuple):
    """Nodes reached from each of several starting words, sorted by word. Each: (reached,)."""

    start: Array
    node: Array
    weight: Array

    def plus(self, *others: "Reach") -> "Reach":
        return Reach(*map(np.concatenate, zip(self, *others, strict=True))).strongest(4 * MAX_EDGES)

    def strongest(self, limit: int) -> "Reach":
        """Each node once, by its best path, and at most `limit` nodes for a starting word."""
        if len(self.start) < 2:
            return self
        # Start, node and weight share one integer, so that plain sorting does the work.
        loss = np.rint((1 - self.weight) * 1023).astype(np.int64)
        keys = np.sort(self.start << 34 | self.node << 10 | loss)
        keys = keys[np.append(True, keys[1:] >> 10 != keys[:-1] >> 10)]
        keys = np.sort(keys >> 34 << 34 | (keys & 1023) << 24 | keys >> 10 & 0xFFFFFF)
        keys = np.append(keys[:limit], keys[limit:][keys[limit:] >> 34 != keys[:-limit] >> 34])
        return Reach(keys >> 34, keys & 0xFFFFFF, 1 - (keys >> 24 & 1023) / 1023)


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
        keys = self.state["keys"]
        place = keys.searchsorted(key := word_keys([word])[0])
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
        weight = reach.weight.repeat(sizes) * edges["weights"][rows] / 255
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
        for a, b in [(source, target), (target, source)][: 1 + (graph in _MUTUAL)]:
            edges = self.edges[graph][a]
            edges[b] = max(weight, edges.get(b, 0))

    def build(self, without: Iterable[str] = ()) -> Lexicon:
        """`without` names words to leave out."""
        words = sorted(self.spellings.keys() - {word.lower() for word in without})
        keys = word_keys(words)
        words = [words[row] for row in keys.argsort()]
        nodes: dict[str, dict[Hashable, int]] = {"word": {w: n for n, w in enumerate(words)}}
        concepts = [
            c for name, kind in GRAPHS.items() if kind == "concept" for c in self.edges[name]
        ]
        concepts += [c for targets in self.edges["parents"].values() for c in targets]
        nodes["concept"] = {concept: n for n, concept in enumerate(dict.fromkeys(concepts))}
        state: State = {"origins": sorted(self.origins), "keys": np.sort(keys)}
        state["words"] = Strings.of(self.spellings[word] for word in words).data
        for name, kind in GRAPHS.items():
            targets = nodes[{"concepts": "concept", "members": "word"}.get(name, kind)]
            rows = [
                sorted((-w, targets[t]) for t, w in edges.items() if t in targets)[:MAX_EDGES]
                for edges in (self.edges[name].get(source, {}) for source in nodes[kind])
            ]
            state[name] = {
                "sizes": np.array([len(row) for row in rows], np.uint8),
                "targets": np.array([target for row in rows for _, target in row], np.uint32),
                "weights": np.array([round(-255 * w) for row in rows for w, _ in row], np.uint8),
            }
        return Lexicon(state)

    def _word(self, word: str) -> str:
        key = word.lower()
        if key not in self.spellings or word == key:
            self.spellings[key] = word
        return key

    def own_concept(self, word: str) -> Hashable:
        self.add_sense(word, concept := ("word", word.lower()))
        return concept
