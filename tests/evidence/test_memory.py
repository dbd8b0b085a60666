import tracemalloc

import pytest

from spacy_paradigm.evidence import meetings, occurrences
from spacy_paradigm.pairs.pair import Pair
from tests.helpers import blank_component, make_doc


def repeating(sentences, repeats):
    relations = blank_component()
    relations.collect([make_doc(relations.vocab, *["a b " * repeats] * sentences)])
    return relations


@pytest.mark.parametrize("sampled", [False, True])
def test_memory_does_not_grow_with_the_meetings(sampled, monkeypatch):
    def peak(sentences):
        batch = repeating(sentences, 40).classifier.batch([Pair("a", "b")])
        tracemalloc.start()
        (evidence,) = batch.evidence(sampled=sampled)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert evidence.count == sentences * 40 * 40
        return size

    monkeypatch.setattr(meetings, "BLOCK_SIZE", 2000)
    monkeypatch.setattr(occurrences, "MAX_KEPT", 2000)
    monkeypatch.setattr(occurrences, "BLOCK_TOKENS", 20_000)
    assert peak(40) < 1.5 * peak(4)


def test_the_size_of_blocks_changes_no_result(monkeypatch):
    def results():
        batch = relations.classifier.batch([Pair("a", "b"), Pair("b", "a b"), Pair("a", "a")])
        return batch.evidence(), batch.occurrences(), batch.sample.weights.tolist()

    relations = repeating(5, 12)
    expected = results()
    monkeypatch.setattr(meetings, "BLOCK_SIZE", 17)
    monkeypatch.setattr(occurrences, "MAX_KEPT", 30)
    monkeypatch.setattr(occurrences, "BLOCK_TOKENS", 50)
    assert results() == expected
