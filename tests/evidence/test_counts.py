"""The index against a plain, slow count."""

from collections import Counter
from itertools import product

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.evidence.occurrences import find_occurrences
from spacy_paradigm.terms.entries import resolve
from tests.helpers import blank_component, make_doc

MARKERS = {"but", "or"}
TERMS = ["a", "b", "c", "a b", "c but a"]
VOCAB = spacy.blank("en").vocab
sentences = st.lists(st.sampled_from([*"abc", "but", "or", ",", "ü"]), min_size=1, max_size=9)
corpora = st.lists(sentences.map(" ".join), min_size=1, max_size=12)


def plain_count(corpus, x, y):
    patterns, markers = Counter(), Counter()
    for words in map(str.split, corpus):
        xs, ys = (
            [range(n, n + len(t)) for n in range(len(words)) if words[n : n + len(t)] == t]
            for t in (x.split(), y.split())
        )
        for at_x, at_y in product(xs, ys):
            for first, second, left, right in (at_x, at_y, "X", "Y"), (at_y, at_x, "Y", "X"):
                if first.stop <= second.start:
                    between = words[first.stop : second.start]
                    patterns[" ".join([left, *between, right])] += 1
                    markers.update(f"{left} {word} {right}" for word in MARKERS & set(between))
    return patterns, markers


@given(corpora, st.randoms(), st.integers(1, 4))
def test_counts_equal_a_plain_count_in_any_order_and_segmenting(corpus, random, calls):
    relations, shuffled = blank_component(), random.sample(corpus, len(corpus))
    for call in range(calls):
        relations.collect([make_doc(VOCAB, *shuffled[call::calls])])
    pairs = list(product(TERMS, TERMS))
    for (x, y), evidence in zip(pairs, relations.evidence_pairs(pairs), strict=True):
        patterns, markers = plain_count(corpus, x, y)
        assert (evidence.patterns, evidence.markers) == (patterns, markers)
        assert evidence.count == patterns.total()


def test_adjacent_words_give_the_empty_pattern_and_sentences_stay_apart():
    relations = blank_component()
    relations.collect([make_doc(VOCAB, "a b", "a", "b")])
    assert relations.evidence("a", "b").patterns == {"X Y": 1}


def test_many_appends_leave_few_segments():
    relations = blank_component()
    for _ in range(20):
        relations.collect([make_doc(VOCAB, "a or b")])
    assert relations.evidence("a", "b").patterns == {"X or Y": 20}
    assert len(relations.index.segments) <= 4


def test_a_sample_is_bounded_and_estimates_the_count():
    relations = blank_component()
    relations.collect([make_doc(VOCAB, *["a or b"] * 3000)])
    sample = find_occurrences(
        relations.index, resolve(relations.index, relations.classifier.pack, [("a", "b", None)]), 10
    )
    assert len(sample) <= 10
    assert sample.counts()[0] == pytest.approx(3000, rel=0.05)


def test_a_table_without_a_full_stop_is_cut_and_counted():
    relations = blank_component()
    with pytest.warns(UserWarning, match="Long sentences cut: 1"):
        relations.collect([make_doc(VOCAB, "a " + "to " * 2000 + "b")])
    assert (relations.index.n_tokens, relations.index.n_sentences) == (2002, 4)
