"""Choose, cheaply, the few pairs in a sentence that may be related though it does not say so."""

import numpy as np

from ..lang.lexicon import Lexicon
from ..lang.normalize import TERM_CLASSES, word_keys
from ..util.arrays import Array, ranges
from .passages import Passages
from .sentence_terms import Term

MAX_DISTANCE, MAX_VERB_DISTANCE = 40, 12
MAX_PAIRS_IN_SENTENCE = 100
# The farther apart two terms stand, the more alike their vectors must be.
CLOSE, NEAR = 5, 20
MIN_COSINE_CLOSE, MIN_COSINE_NEAR = 0.55, 0.65
# For terms with one word between them. Opposites joined by "or" may be less alike still.
MIN_COSINE_NEXT, MIN_COSINE_ALTERNATIVES = 0.45, 0.35
# Only links between the usual senses of two words.
MIN_LINK = 0.7
_CLASS_NUMBERS = {name: number for number, name in enumerate([*TERM_CLASSES, None])}


def find_pairs(terms: list[Term], passages: Passages, has_corpus: bool) -> list[tuple[Term, Term]]:
    """`terms` are in the order of the text, and so are the two of each pair."""
    numbers: dict[str, int] = {}
    text = np.array([numbers.setdefault(term.text, len(numbers)) for term in terms], np.int64)
    texts, pack = list(numbers), passages.pack
    start = np.array([term.start for term in terms], np.int64)
    head = np.array([term.head for term in terms], np.int64)
    word_class = np.array([_CLASS_NUMBERS[term.pos] for term in terms], np.int64)
    sentence = passages.tokens.starts.cumsum()

    x, y = within_reach(head, sentence, MAX_DISTANCE)
    keys, distance = word_keys(passages.lemmas[term.head] for term in terms), start[y] - head[x]
    # Adjacent words form a phrase.
    apart = distance > 1
    # A text that goes on with "the bank" after "the savings bank" only repeats itself.
    apart &= (keys[x] != keys[y]) | (head > start)[x] & (head > start)[y] & (text[x] != text[y])
    # Common verbs have so many senses that only near ones answer each other.
    apart &= (word_class[x] != _CLASS_NUMBERS["VERB"]) | (distance <= MAX_VERB_DISTANCE)
    x, y, distance = x[apart], y[apart], distance[apart]
    same_class, close = word_class[x] == word_class[y], distance <= CLOSE
    # Taggers often disagree about the two halves of "open or close".
    alternatives = [form.lower() in pack.phrases.coordinators for form in passages.forms]
    coordinated = (distance == 2) & np.array(alternatives, bool)[head[x] + 1]
    wanted = (same_class | coordinated) & _are_linked(pack.lexicon, texts, text[x], text[y])

    common = np.array([passages.pos[term.head] not in ("PROPN", "ADV") for term in terms], bool)
    open_ = np.flatnonzero(same_class & common[x] & common[y] & (distance <= NEAR))
    rows, sides = np.unique(np.stack([text[x[open_]], text[y[open_]]]), return_inverse=True)
    vectors = pack.vectors.lookup([texts[row] for row in rows.tolist()])
    cosine = np.einsum("ij,ij->i", *vectors[sides.reshape(2, -1)])
    least = np.select(
        [coordinated & (word_class[x] != _CLASS_NUMBERS["NOUN"]), distance == 2, close],
        [MIN_COSINE_ALTERNATIVES, MIN_COSINE_NEXT, MIN_COSINE_CLOSE],
        MIN_COSINE_NEAR,
    )[open_]
    # A domain term has no vector, but the corpus may know it.
    wanted[open_] |= (cosine >= least) | (has_corpus & close[open_] & (cosine == 0))

    x, y = x[wanted], y[wanted]
    kept = _closest(sentence[head[x]], distance[wanted])
    return [(terms[a], terms[b]) for a, b in zip(x[kept].tolist(), y[kept].tolist(), strict=True)]


def within_reach(places: Array, sentence: Array, distance: int) -> tuple[Array, Array]:
    """The rows of each two places that are near enough in one sentence."""
    stops = np.minimum(places + distance + 1, sentence.searchsorted(sentence[places], "right"))
    rows = np.arange(len(places))
    reach = places.searchsorted(stops) - rows - 1
    return rows.repeat(reach), ranges(rows + 1, reach)


def _closest(sentence: Array, distance: Array) -> Array:
    """The rows of the pairs that each sentence may keep."""
    order = np.lexsort((distance, sentence))
    rank = np.arange(len(order)) - sentence[order].searchsorted(sentence[order])
    return np.sort(order[rank < MAX_PAIRS_IN_SENTENCE])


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
