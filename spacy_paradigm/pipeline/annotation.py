"""Find the confidently related pairs within the sentences of Docs."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..lang.normalize import CLASSES
from ..lang.tags import WORD_CLASS
from ..models.classifier import Classifier
from ..pairs.pair import Pair
from .decided import DecidedPairs
from .extensions import Relation
from .gate import find_pairs
from .passages import Passages

MAX_CACHED = 200_000


class Annotator:
    """Remembers the answer for each pair, so it belongs to one state of the classifier."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._decided = DecidedPairs(classifier.corrections)
        self._answers: dict[Pair, tuple[str | None, float]] = {}

    def find(self, docs: Sequence[Doc], min_score: float) -> list[list[Relation]]:
        passages = Passages(docs, self.classifier.pack)
        tokens, starts = passages.tokens, {}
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
            starts[x, y] = one.start, other.start
            by_place[x, y] = Pair(one.term, other.term, pos=pos)
        places = sorted(by_place)
        answers = self._classify([by_place[place] for place in places])
        found: list[list[Relation]] = [[] for _ in docs]
        for (x, y), (label, score) in zip(places, answers, strict=True):
            if label not in (None, "unrelated") and score >= min_score:
                between = [(tokens.forms[t], lemmas[t], tokens.pos[t]) for t in ids[x + 1 : y]]
                markers = self.classifier.pack.markers.among(between)
                doc, (x_start, y_start) = int(tokens.lines[x]), starts.get((x, y), (x, y))
                found[doc].append(
                    {
                        "x": int(passages.token_of[x]),
                        "y": int(passages.token_of[y]),
                        "x_chars": passages.chars(x_start, x + 1),
                        "y_chars": passages.chars(y_start, y + 1),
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
