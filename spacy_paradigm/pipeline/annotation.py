"""Find the confidently related pairs within the sentences of Docs."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from spacy import displacy
from spacy.tokens import Doc

from ..corpus.read.docs import read_docs
from ..lang.normalize import CLASSES
from ..lang.rules import finish
from ..lang.tags import WORD_CLASS
from ..models.classifier import Classifier
from ..pairs.pair import Pair
from ..util.arrays import offsets_of
from .decided import DecidedPairs
from .gate import find_pairs

MAX_CACHED = 200_000

Relation = dict[str, Any]


class Annotator:
    """Remembers the answer for each pair, so it belongs to one state of the classifier."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._decided = DecidedPairs(classifier.corrections)
        self._answers: dict[Pair, tuple[str | None, float]] = {}

    def find(self, docs: Sequence[Doc], min_score: float) -> list[list[Relation]]:
        tokens = read_docs(enumerate(docs), self.classifier.pack)
        original = finish(tokens, self.classifier.lang)
        first, second = find_pairs(
            tokens, self.classifier.pack, bool(self.classifier.index.n_tokens)
        )
        lemmas, ids = tokens.lemmas, tokens.ids.tolist()
        classes = [(*CLASSES, None)[number] for number in WORD_CLASS[tokens.pos].tolist()]
        pairs = [
            Pair(lemmas[x], lemmas[y], pos=classes[x] if classes[x] == classes[y] else None)
            for x, y in zip(tokens.ids[first].tolist(), tokens.ids[second].tolist(), strict=True)
        ]
        by_place = dict(zip(zip(first.tolist(), second.tolist(), strict=True), pairs, strict=True))
        for one, other in self._decided.find(tokens):
            x, y = one.stop - 1, other.stop - 1
            pos = classes[ids[x]] if classes[ids[x]] == classes[ids[y]] else None
            by_place[x, y] = Pair(one.term, other.term, pos=pos)
        places = sorted(by_place)
        answers = self._classify([by_place[place] for place in places])
        offsets = offsets_of(np.array([len(doc) for doc in docs], np.int64))
        found: list[list[Relation]] = [[] for _ in docs]
        for (x, y), (label, score) in zip(places, answers, strict=True):
            if label not in (None, "unrelated") and score >= min_score:
                between = [(tokens.forms[t], lemmas[t], tokens.pos[t]) for t in ids[x + 1 : y]]
                markers = self.classifier.pack.markers.among(between)
                doc = int(tokens.lines[x])
                found[doc].append(
                    {
                        "x": int(original[x] - offsets[doc]),
                        "y": int(original[y] - offsets[doc]),
                        "label": label,
                        "score": round(score, 4),
                        "pattern": " ".join(["X", *(lemma for _, lemma, _ in between), "Y"]),
                        "markers": [f"X {marker} Y" for marker in markers],
                    }
                )
        return found

    def _classify(self, pairs: list[Pair]) -> list[tuple[str | None, float]]:
        if len(self._answers) > MAX_CACHED:
            self._answers = {}
        answers = self._answers
        new = [pair for pair in dict.fromkeys(pairs) if pair not in answers]
        for pair, prediction in zip(new, self.classifier.classify(new), strict=True):
            answers[pair] = prediction.label, prediction.score
        return [answers[pair] for pair in pairs]


def render(doc: Doc, *, jupyter: bool | None = None) -> str:
    """Draw a Doc's relations as displaCy arcs. An arrow points at the more general word."""
    arcs = [
        {
            "start": relation["x"],
            "end": relation["y"],
            "label": "hypernym" if relation["label"] == "hyponym" else escape(relation["label"]),
            "dir": "left" if relation["label"] == "hyponym" else "right",
        }
        for relation in doc._.paradigm_relations or []
    ]
    parse = {"words": [{"text": token.text, "tag": ""} for token in doc], "arcs": arcs}
    return displacy.render(parse, "dep", manual=True, jupyter=jupyter, options={"distance": 90})
