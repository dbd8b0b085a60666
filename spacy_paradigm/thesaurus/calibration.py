"""Turn the starter's scores into the chances that hold among a corpus's candidates.

The starter judges a pair that someone asks about. A candidate was picked because it looks related,
and for a reason that the starter does not know, so a small network weighs both.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..features.glossary import glossary_of, label_counts
from ..lang.normalize import CLASSES
from ..lang.pack import Pack
from ..pairs.pair import LABELS, Prediction
from ..terms.term import Term
from ..util.arrays import Array, softmax
from ..util.network import Network
from ..util.storage import State
from .candidates import REASONS, Candidate

# No label is taken for less likely than this, so that a clear sentence can overrule the starter.
FLOOR = 1e-3
# Logarithms are divided by this, so that all features are about as large as 1.
LOG_SCALE = 3
# In a short text all terms are rare and very key, which says nothing against them. So a term
# counts as no more key than it is frequent.
MIN_COUNT, MAX_KEYNESS = 3, 15
# The networks doubt rare names. But where a sentence gives one as another's, and the starter is
# sure of it, this share of the labelled candidates are synonyms.
SURE, NAMED_SCORE = 0.9, 0.7
BLOCK_ROWS = 10_000
COMMON_RANK, UNLISTED_RANK = 100, 100_000
_SYNONYM = LABELS.index("synonym")
_SOURCES = ("glossary", "lexicon", "term_network", "term_form", "term_encoder", "long_form")


def features(
    candidates: Sequence[Candidate], predictions: Sequence[Prediction], pack: Pack
) -> Array:
    """(candidates, features)."""
    scores = _scores(predictions, LABELS)
    terms = {term.text: term for c in candidates for term in (c.x, c.y)}
    rows = dict(zip(terms, range(len(terms)), strict=True))
    sides = np.array([(rows[c.x.text], rows[c.y.text]) for c in candidates])
    of_terms = np.array([_of_term(term, pack) for term in terms.values()], np.float32)
    columns = [
        scores,
        1 + np.log(scores + FLOOR) / LOG_SCALE,
        np.array(list(map(_of_pair, candidates, predictions)), np.float32),
        of_terms[sides].reshape(len(candidates), -1),
        _senses(list(terms), pack)[sides].reshape(len(candidates), -1),
        _statements(candidates, pack),
        _likeness(pack.vectors.lookup(list(terms)), sides, pack),
        _cosines(candidates, pack),
        np.full((len(candidates), 1), bool(pack.phrases.declined)),
    ]
    return np.hstack(columns, dtype=np.float32)


def _cosines(candidates: Sequence[Candidate], pack: Pack) -> Array:
    assert pack.encoder is not None
    return pack.encoder.cosines([(c.x.text, c.y.text) for c in candidates])


def _likeness(vectors: Array, sides: Array, pack: Pack) -> Array:
    """(candidates, 2): how alike the words are in their use, and in their meaning."""
    products = 2 * vectors[sides[:, 0]] * vectors[sides[:, 1]]
    parts = np.split(products, [pack.vectors.state.get("split", 0)], axis=1)
    return np.stack([part.sum(axis=1) for part in parts], axis=1)


def _senses(terms: Sequence[str], pack: Pack) -> Array:
    """(terms, 2). The more senses a word has, the likelier a field uses it in another."""
    senses = pack.lexicon.step(pack.lexicon.start(terms), "concepts")
    counts = np.bincount(senses.start, minlength=len(terms))
    return np.stack([np.log1p(counts) / 2, counts > 1], axis=1)


def _statements(candidates: Sequence[Candidate], pack: Pack) -> Array:
    """(candidates, labels): how often the glossary gives each pair each label."""
    glossary = glossary_of(pack)
    return np.log1p(label_counts([glossary.labels(c.x.text, c.y.text) for c in candidates])).T


def _of_pair(candidate: Candidate, prediction: Prediction) -> list[float]:
    grounds, (x, y) = candidate.grounds, (term.text.lower() for term in (candidate.x, candidate.y))
    return [
        *(1 + math.log(grounds[r]) / 2 if grounds.get(r) else 0 for r in REASONS),
        *(candidate.x.pos == name for name in CLASSES),
        *(name in prediction.sources for name in _SOURCES),
        math.log1p(candidate.against),
        math.log1p(prediction.count) / LOG_SCALE,
        *(x.endswith(y), y.endswith(x), x.startswith(y), y.startswith(x)),
        x.rpartition(" ")[2] == y.rpartition(" ")[2],
        x.partition(" ")[0] == y.partition(" ")[0],
    ]


def _of_term(term: Term, pack: Pack) -> list[float]:
    words, rank = term.text.split(), pack.vectors.row(term.text)
    return [
        # How rare it is in general text.
        math.log((rank + COMMON_RANK if rank >= 0 else UNLISTED_RANK) / COMMON_RANK) / LOG_SCALE,
        math.log1p(max(term.count, MIN_COUNT)) / LOG_SCALE,
        math.log1p(min(term.keyness, term.count, MAX_KEYNESS)) / LOG_SCALE,
        *(len(words) > size for size in (1, 2)),
        pack.knows(term.text),
        all(pack.vectors.row(word) >= 0 for word in words),
        any(word in pack.phrases.links for word in words),
        words[-1].isupper(),
        words[-1].istitle() and not pack.phrases.declined,
        not "".join(words).isalpha(),
    ]


def _scores(predictions: Sequence[Prediction], labels: Sequence[str]) -> Array:
    return np.array([[p.scores[label] for label in labels] for p in predictions], np.float32)


def _with_least_synonym(chances: Array, least: Array) -> Array:
    """The other labels give way in proportion. chances: (rows, labels). least: (rows,)."""
    raised = np.maximum(chances[:, _SYNONYM], least)
    chances = chances * ((1 - raised) / (1 - chances[:, _SYNONYM]).clip(FLOOR**2))[:, None]
    chances[:, _SYNONYM] = raised
    return chances


def calibrated(
    state: State, candidates: Sequence[Candidate], predictions: Sequence[Prediction], pack: Pack
) -> list[Prediction]:
    """`state["networks"]` holds each network's layers. A user's own labels keep their scores."""
    networks, found = [Network(layers) for layers in state["networks"]], []
    for start in range(0, len(candidates), BLOCK_ROWS):
        block = predictions[start : start + BLOCK_ROWS]
        inputs = features(candidates[start : start + BLOCK_ROWS], block, pack)
        chances = softmax(np.mean([network.logits(inputs) for network in networks], axis=0))
        own = _scores(block, LABELS)
        is_named = [c.reason == "alias" for c in candidates[start : start + BLOCK_ROWS]]
        chances = _with_least_synonym(chances, NAMED_SCORE * (is_named & (own[:, _SYNONYM] > SURE)))
        chances *= own.sum(axis=1, keepdims=True)
        for prediction, row in zip(block, chances.tolist(), strict=True):
            scores = prediction.scores | dict(zip(LABELS, row, strict=True))
            label = max(scores, key=scores.__getitem__)
            found.append(replace(prediction, label=label, score=scores[label], scores=scores))
    return found
