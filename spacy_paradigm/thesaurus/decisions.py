"""Carry what a person has decided into a new draft."""

from collections.abc import Sequence
from dataclasses import replace

from ..models.classifier import Classifier
from ..models.corrections import CORRECTION
from ..pairs.pair import GENERAL_FIRST, Pair, Prediction
from .draft import DraftRow
from .explain import best_sentences


def keep_decisions(classifier: Classifier, rows: Sequence[DraftRow]) -> list[DraftRow]:
    """Overrule the rows that are decided, and add the decided pairs that they lack.

    Rejected pairs come last, labelled unrelated, so that the draft alone can train the next model.
    """
    pairs = [Pair(row.prediction.x, row.prediction.y, pos=row.prediction.pos) for row in rows]
    decided = classifier.are_decided(pairs)
    # A label of the user's own holds in one order only.
    reverse = classifier.are_decided([pair.swapped() for pair in pairs])
    places = [place for place, is_decided in enumerate(decided) if is_decided]
    overruled = dict(zip(places, classifier.classify([pairs[p] for p in places]), strict=True))
    kept = [
        _general_second(replace(row, prediction=overruled[place])) if decided[place] else row
        for place, row in enumerate(rows)
        if decided[place] or not reverse[place]
    ]

    def identity(pair: Pair | Prediction) -> frozenset[str]:
        return frozenset(classifier.corrections.key(term, pair.pos) for term in (pair.x, pair.y))

    present = {(identity(p), p.pos) for p in overruled.values()}
    present |= {(terms, None) for terms, _ in present}
    missing = [p for p in classifier.corrections.pairs if (identity(p), p.pos) not in present]
    sentences = [s for batch in classifier.batches(missing) for s in best_sentences(batch, 1)]
    for prediction, found in zip(classifier.classify(missing), sentences, strict=True):
        kept.append(_general_second(DraftRow(prediction, CORRECTION, found)))
    return sorted(kept, key=lambda row: row.prediction.label == "unrelated")


def _general_second(row: DraftRow) -> DraftRow:
    if row.prediction.label not in GENERAL_FIRST:
        return row
    sentences = [replace(sentence, x=sentence.y, y=sentence.x) for sentence in row.sentences[::-1]]
    return DraftRow(row.prediction.swapped(), row.reason, sentences, row.y_variants, row.x_variants)
