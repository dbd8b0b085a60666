from dataclasses import dataclass
from heapq import nsmallest
from html import escape

import numpy as np

from ..evidence.batch import Batch
from ..evidence.occurrences import Occurrence, Occurrences
from ..evidence.sentences import reading_cost
from ..models.classifier import Classifier, predict
from ..pairs.pair import UNKNOWN, Pair, Prediction
from .grounds import grounds, times

SHOWN = 5


@dataclass(frozen=True)
class Explanation:
    """`weights` says how much each piece of evidence speaks for the label, weightiest first.

    `grounds` says in sentences what the evidence is.
    """

    prediction: Prediction
    weights: dict[str, float]
    patterns: dict[str, int]
    markers: dict[str, int]
    sentences: list[Occurrence]
    grounds: list[str]

    def __str__(self) -> str:
        lines = [self._headline(), *(f"- {ground}" for ground in self.grounds)]
        lines += [f"{title}: {', '.join(items)}" for title, items in self._sections().items()]
        for sentence in self.sentences:
            text = "".join(f"[{text}]" if marked else text for text, marked in sentence.runs())
            lines.append(f"  {text}\n    {_origin(sentence)}")
        return "\n".join(lines)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{title}</th><td style='text-align:left'>{escape(', '.join(items))}</td></tr>"
            for title, items in self._sections().items()
        )
        sentences = "".join(
            f"<li>{sentence_html(sentence)} <small>{escape(_origin(sentence))}</small></li>"
            for sentence in self.sentences
        )
        grounds = "".join(f"<li>{escape(ground)}</li>" for ground in self.grounds)
        return (
            f"<div><b>{escape(self._headline())}</b><ul>{grounds}</ul>"
            f"<table>{rows}</table><ul>{sentences}</ul></div>"
        )

    def _headline(self) -> str:
        p = self.prediction
        return (
            f"{p.x} / {p.y}: {p.label or UNKNOWN} {p.score:.2f} "
            f"(lemmas {' / '.join(p.lemmas)}, {p.pos or 'any word class'}, met {times(p.count)})"
        )

    def _sections(self) -> dict[str, list[str]]:
        scores = sorted(self.prediction.scores.items(), key=lambda item: -item[1])
        sections = {
            "Scores": [f"{label} {score:.2f}" for label, score in scores],
            "Weighed most": [f"{name} {weight:+.2f}" for name, weight in self.weights.items()],
            "Patterns": [f'"{pattern}" {count}' for pattern, count in self.patterns.items()],
            "Markers": [f'"{marker}" {count}' for marker, count in self.markers.items()],
        }
        return {title: items for title, items in sections.items() if items}


def sentence_html(sentence: Occurrence) -> str:
    runs = ((escape(text), marked) for text, marked in sentence.runs())
    return "".join(f"<mark>{text}</mark>" if marked else text for text, marked in runs)


def _origin(sentence: Occurrence) -> str:
    source = "".join(letter if letter.isprintable() else "?" for letter in sentence.source)
    return f"{source}, line {sentence.line}"


def best_sentences(batch: Batch, n: int) -> list[list[Occurrence]]:
    """For each pair, readable sentences in which its words stand close, in different patterns."""
    gaps = batch.gaps
    found: Occurrences = gaps.occurrences
    cost = reading_cost(gaps.length, found.sentence_end - found.sentence_start)
    patterns = gaps.sequence(gaps.keys).tolist()
    chosen: list[dict[int, int]] = [{} for _ in batch.pairs]
    for row in np.argsort(cost, kind="stable").tolist():
        if len(rows := chosen[found.pair[row]]) < n:
            rows.setdefault(patterns[row], row)
    return [[found[row] for row in rows.values()] for rows in chosen]


def _commonest(counts: dict[str, int]) -> dict[str, int]:
    return dict(nsmallest(SHOWN, counts.items(), lambda item: (-item[1], len(item[0]), item[0])))


def explain(classifier: Classifier, pair: Pair) -> Explanation:
    batch = classifier.batch([pair])
    prediction = predict(classifier.model, batch)[0]
    weights = classifier.model.weigh(batch, prediction.label) if prediction.label else {}
    # Exact counts of an extremely frequent pair would take seconds.
    evidence = batch.evidence(sampled=prediction.count > 100_000)[0]
    return Explanation(
        prediction,
        dict(sorted(weights.items(), key=lambda item: -abs(item[1]))[:SHOWN]),
        _commonest(evidence.patterns),
        _commonest(evidence.markers),
        best_sentences(batch, SHOWN)[0],
        grounds(batch, prediction, weights),
    )
