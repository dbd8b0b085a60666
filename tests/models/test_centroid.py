import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestCentroid

from scripts.experiments import study
from spacy_paradigm.features.counts import PatternCounts
from spacy_paradigm.features.weighting import feature_shares, pmi, reliability
from spacy_paradigm.models.centroid import combine
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.pipeline.registry import make_model
from tests.helpers import blank_component, make_doc


def batch_of(sentences, pairs):
    relations = blank_component()
    relations.collect([make_doc(relations.vocab, *sentences)])
    return relations.classifier.batch([Pair(*pair) for pair in pairs])


def fitted(block, batch, rows):
    model = make_model(block)
    model.fit(batch.take(rows))
    return model


def labels(model, batch):
    scores = model.predict(batch)
    return [
        model.labels[v.argmax()] if s else None
        for v, s in zip(scores.values, scores.sources, strict=True)
    ]


@pytest.mark.parametrize("distance", ["cosine", "euclidean"])
def test_distances_equal_scikit_learns(distance):
    random, links = np.random.default_rng(0), ["or", "to", "of", "in"]
    counts, gold = random.integers(1, 6, (12, 4)), ["p", "q", "r"] * 4
    sentences = [
        f"a{n} {link} b{n}" for n, row in enumerate(counts) for link in np.repeat(links, row)
    ]
    batch = batch_of(sentences, [(f"a{n}", f"b{n}", label) for n, label in enumerate(gold)])
    model = fitted(study.patterns(distance=distance), batch, range(9))
    centroids = NearestCentroid().fit(np.log1p(counts[:9]), gold[:9]).centroids_
    expected = pairwise_distances(np.log1p(counts), centroids, metric=distance)
    assert model.distances(batch) == pytest.approx(expected, abs=1e-5)


def test_pmi_and_reliability_worked_by_hand():
    counts = csr_array(np.array([[3.0, 1], [0, 4]]))
    expected = np.array([[math.log(2), math.log(0.4)], [0, math.log(1.6)]])
    assert pmi(counts, feature_shares(counts)).toarray() == pytest.approx(expected)
    assert reliability(counts, np.array([2, 5])) == pytest.approx(
        [1, (2 * math.log(0.4) + 5 * math.log(1.6)) / math.log(2) / 2]
    )


SENTENCES = ["a1 or b1", "a2 to , but b2", "a3 or b3", "a4 in but b4", "a5 of b5"]
PAIRS = [(f"a{n}", f"b{n}", "pq"[n % 2 == 0]) for n in range(1, 7)]


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        (study.patterns(), ["p", None, None, None]),
        (study.patterns(weighting="pmi_relation"), ["p", None, None, None]),
        (study.patterns(min_frequency=2), [None] * 4),
        (study.markers(), ["p", "q", None, None]),
        (study.combined(), ["p", "q", None, None]),
    ],
)
def test_models_abstain_when_no_trained_feature_fires(block, expected):
    batch = batch_of(SENTENCES, PAIRS)
    assert labels(fitted(block, batch, [0, 1]), batch)[2:] == expected


def test_a_length_limit_and_frozen_marginals():
    batch = batch_of(SENTENCES, PAIRS)
    assert labels(fitted(study.patterns(max_length=2), batch, [0, 1]), batch)[:2] == ["p", None]
    model = fitted(study.markers(), batch, [0, 1])
    assert model.distances(batch)[2] == pytest.approx(model.distances(batch.take([2]))[0])


def test_each_word_class_has_its_centroids_unless_it_lacks_a_relation():
    rows = [("NOUN", "or", "p"), ("NOUN", "to", "q"), ("VERB", "to", "p"), ("VERB", "or", "q")]
    rows += [("ADJ", "in", "p"), ("ADJ", "of", "q")]
    sentences = [f"a{n}/{pos} {link} b{n}/{pos}" for n, (pos, link, _) in enumerate(rows)]
    batch = batch_of(sentences, [(f"a{n}", f"b{n}", row[2]) for n, row in enumerate(rows)])
    model = fitted(study.patterns(), batch, range(5))
    assert labels(model, batch) == ["p", "q", "p", "q", "p", None]
    assert model.own.tolist() == [True, True, False, True]


def test_distances_are_brought_to_one_scale():
    distances = {"patterns": np.array([[0.98, 0.99]]), "markers": np.array([[500.0, 1.0]])}
    assert combine(distances, [0.9, 0.1]).values.argmax() == 0


@pytest.mark.parametrize(
    ("kind", "name"), [("pos", "X , DET ADJ of-2 Y"), ("alpha", "X the red of Y")]
)
def test_generalisations(kind, name):
    batch = batch_of(["a , the/DET red/ADJ of-2 b"], [("a", "b")])
    assert PatternCounts(kind)(batch).names.tolist() == [name]


def test_own_markers_for_another_language():
    relations = blank_component("nl", "markers")
    relations.use(markers={"maar": "contrast", "dus": "cause"})
    relations.collect([make_doc(relations.vocab, "a1 maar b1", "a2 dus b2", "a3 wel maar b3")])
    relations.fit(PAIRS[:2])
    assert (
        blank_component("nl", "markers").from_bytes(relations.to_bytes()).classify("a3", "b3").label
        == "p"
    )


@pytest.mark.parametrize(("lang", "size"), [("en", 61), ("de", 155)])
def test_marker_lists_have_the_papers_sizes(lang, size):
    relations = blank_component(lang).classifier.pack.markers.relations
    assert len(relations) == size and all(relations.values())
