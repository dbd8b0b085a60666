"""Choose, cheaply, the few pairs in a sentence that are worth classifying."""

import numpy as np

from ..lang.lexicon import Lexicon
from ..lang.normalize import OTHER, word_keys
from ..lang.pack import Pack
from ..lang.tags import CODES, PLAIN, WORD_CLASS
from ..lang.tokens import Tokens
from ..util.arrays import Array, ranges

MAX_DISTANCE = 40
MAX_PAIRS_IN_SENTENCE = 100
# The farther apart two words stand, the more alike their vectors must be.
CLOSE, NEAR = 5, 20
MIN_COSINE_CLOSE, MIN_COSINE_NEAR, MIN_COSINE_EXAMPLE = 0.35, 0.55, 0.15
# Only links between the usual senses of two words.
MIN_LINK = 0.7


def find_pairs(tokens: Tokens, pack: Pack, has_corpus: bool) -> tuple[Array, Array]:
    """The positions of the first and the second word of each pair, in order."""
    pos = PLAIN[tokens.pos]
    places = np.flatnonzero(((WORD_CLASS[pos] != OTHER) | (pos == CODES["ADV"]))[tokens.ids])
    sentence = tokens.starts.cumsum()
    stops = np.minimum(places + MAX_DISTANCE + 1, sentence.searchsorted(sentence[places], "right"))
    reach = places.searchsorted(stops) - np.arange(len(places)) - 1
    x, y = places.repeat(reach), places[ranges(np.arange(len(places)) + 1, reach)]
    keys = word_keys(tokens.lemmas)[tokens.ids]
    # Adjacent words form a compound or a phrase.
    apart = (keys[x] != keys[y]) & (y - x > 1)
    x, y = x[apart], y[apart]
    of_x, of_y = tokens.ids[x], tokens.ids[y]
    same_class, close = WORD_CLASS[pos[of_x]] == WORD_CLASS[pos[of_y]], y - x <= CLOSE
    # Taggers often disagree about the two halves of "open or close".
    wanted = (same_class | close) & _are_linked(pack.lexicon, tokens.lemmas, of_x, of_y)

    common = (pos != CODES["PROPN"]) & (pos != CODES["ADV"])
    open_ = np.flatnonzero(same_class & common[of_x] & common[of_y] & (y - x <= NEAR))
    rows, sides = np.unique(np.stack([of_x[open_], of_y[open_]]), return_inverse=True)
    vectors = pack.vectors.lookup([tokens.lemmas[row] for row in rows.tolist()])
    cosine = np.einsum("ij,ij->i", *vectors[sides.reshape(2, -1)])
    least = np.where(close[open_], MIN_COSINE_CLOSE, MIN_COSINE_NEAR)
    cues = word_keys(pack.cues.get("exemplifying", ()))
    after = x[open_] + 1 + (pos[tokens.ids[x[open_] + 1]] == CODES["PUNCT"])
    least[np.isin(keys[after], cues) & (pos[of_x[open_]] == CODES["NOUN"])] = MIN_COSINE_EXAMPLE
    # A domain term has no vector, but the corpus may know it.
    wanted[open_] |= (cosine >= least) | (has_corpus & close[open_] & (cosine == 0))

    x, y = x[wanted], y[wanted]
    order = np.lexsort((y - x, sentence[x]))
    rank = np.arange(len(order)) - sentence[x][order].searchsorted(sentence[x][order])
    kept = np.sort(order[rank < MAX_PAIRS_IN_SENTENCE])
    return x[kept], y[kept]


def _are_linked(lexicon: Lexicon, words: list[str], x: Array, y: Array) -> Array:
    """Whether the lexicon has words[x] and words[y] as opposites, or one as a kind of the other."""
    itself = lexicon.start(words)
    general = itself
    for graph in "concepts", "parents", "members":
        general = lexicon.step(general, graph, weakest=MIN_LINK)
    linked = general.plus(lexicon.step(itself, "antonyms", weakest=MIN_LINK))
    nodes = np.full(len(words), -1)
    nodes[itself.start] = itself.node
    first = nodes[linked.start]
    links = np.minimum(first, linked.node) << 32 | np.maximum(first, linked.node)
    return np.isin(np.minimum(nodes[x], nodes[y]) << 32 | np.maximum(nodes[x], nodes[y]), links)
