import numpy as np
import pytest

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pipeline.reader import LABELS, Reader

torch = pytest.importorskip("torch")

from scripts.reader import __main__ as script  # noqa: E402
from scripts.reader import network, training  # noqa: E402
from scripts.reader.lessons import Listed, make_lessons  # noqa: E402

TEXTS = [
    "It has symptoms such as loss of appetite and fever.",
    "They mine zinc and other metals, but no zinc is sold.",
    "The cat sat on the mat.",
]
LISTED = [
    Listed(0, "loss of appetite", "symptoms", "hypernym"),
    Listed(1, "zinc", "metals", "hypernym"),
]


@pytest.fixture
def lessons(taggers):
    return make_lessons(list(taggers["en"].pipe(TEXTS)), LISTED, installed_pack("en"))


def test_a_label_goes_to_the_heads_of_the_nearest_mentions(lessons):
    rows = np.flatnonzero(lessons.labels)
    second = lessons.docs.searchsorted(1)
    assert lessons.pairs.anchors[rows, :2].tolist() == [[2, 5], [second + 2, second + 5]]
    assert [LABELS[label] for label in lessons.labels[rows]] == ["hyponym", "hypernym"]
    assert [5, 5, 8] in lessons.terms.tolist()


def test_the_shipped_reader_computes_what_was_trained(lessons, monkeypatch):
    monkeypatch.setattr(training, "MIN_WORD_CLUES", 2)
    monkeypatch.setattr(training, "MIN_PAIR_CLUES", 2)
    monkeypatch.setattr(network, "_rounded", lambda weights: (weights, np.ones(1)))
    sentences, rows = training.Sentences(lessons), np.arange(len(TEXTS))
    trained = training.train(sentences, rows)
    reader = Reader(training.reader_state(trained, sentences))
    states = reader.read(lessons.words)
    chances, bounds = reader.labels(states, lessons.pairs), reader.bounds(states)
    for batch, places, pairs in sentences.batches(rows):
        logits, odds = (output.detach() for output in trained(batch))
        assert chances[pairs] == pytest.approx(logits.softmax(1).numpy(), abs=1e-4)
        assert bounds[places] == pytest.approx(odds.numpy(), abs=1e-4)


def test_labelled_sentences_are_found_within_their_paragraphs(tmp_path):
    (tmp_path / "a.txt").write_text(f"{TEXTS[0]} {TEXTS[1]}\n{TEXTS[2]}\n", "utf-8")
    wanted = {script.digest(text): text for text in TEXTS[1:]}
    assert dict(script.find_texts([tmp_path], wanted)) == wanted


def test_other_texts_train_no_reader(tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS[0], "utf-8")
    with pytest.raises(ParadigmError, match="hold 0 of"):
        script.main("en", [tmp_path], tmp_path)
    assert not (tmp_path / "reader.bin").exists()
