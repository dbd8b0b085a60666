"""Draft a thesaurus of a corpus."""

from collections.abc import Sequence

from ..errors import ParadigmError
from ..models.classifier import Classifier
from ..pairs.pair import Pair, Prediction
from .candidates import find_candidates
from .decisions import keep_decisions
from .draft import DraftRow
from .explain import best_sentences

CANDIDATES = 60_000
MIN_SCORE = 0.6


def discover(
    classifier: Classifier,
    terms: Sequence[str] | None = None,
    min_score: float = MIN_SCORE,
    candidates: int = CANDIDATES,
) -> list[DraftRow]:
    """Related pairs, best first, each with a sentence. The more general word comes second."""
    if not classifier.index.n_tokens:
        raise ParadigmError("Discovery needs a corpus. Give an index, or collect some text.")
    pairs = find_candidates(classifier.index, classifier.pack, terms, candidates)
    predictions = classifier.classify(pairs)
    if "hyponym" not in classifier.model.labels:
        # Such a model finds a hypernym in one order only.
        reverses = classifier.classify([pair.swapped() for pair in pairs])
        predictions = [
            max(both, key=_relatedness) for both in zip(predictions, reverses, strict=True)
        ]
    kept = [p.swapped() if p.label == "hyponym" else p for p in predictions]
    kept = sorted((p for p in kept if _relatedness(p) >= min_score), key=lambda p: -p.score)
    batches = classifier.batches([Pair(p.x, p.y, pos=p.pos) for p in kept])
    sentences = [found for batch in batches for found in best_sentences(batch, 1)]
    rows = [DraftRow(p, "pattern", s) for p, s in zip(kept, sentences, strict=True) if s]
    return keep_decisions(classifier, rows)


def _relatedness(prediction: Prediction) -> float:
    return -1 if prediction.label in (None, "unrelated") else prediction.score
