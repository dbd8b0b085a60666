import gc

import pytest

from spacy_paradigm.models import classifier
from spacy_paradigm.pairs.files import read_pairs
from tests.helpers import ROOT, blank_component


def test_threads_keep_the_order_and_the_answers(monkeypatch):
    relations = blank_component()
    pairs = read_pairs(ROOT / "benchmarks" / "pairs" / "fresh-en.tsv")[::6]
    plain = relations.classifier.classify(pairs)
    monkeypatch.setattr(classifier, "MIN_THREADED", 10)
    monkeypatch.setattr(classifier, "THREAD_BATCH_SIZE", 40)
    threaded = relations.classifier.classify(pairs)
    assert [(p.x, p.y, p.label) for p in threaded] == [(p.x, p.y, p.label) for p in plain]
    assert [p.score for p in threaded] == pytest.approx([p.score for p in plain], abs=1e-4)
    assert gc.isenabled()
