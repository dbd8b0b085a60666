from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from scripts.evaluate import score_meeting_pairs
from scripts.experiments import control, paper2013, paper2014, study
from scripts.experiments.report import write_report
from scripts.experiments.significance import approximate_randomisation, chi_squared
from scripts.experiments.targets import Target, sample_targets
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.evaluation.metrics import calibration_error, summarise
from spacy_paradigm.evaluation.runs import Outcome, evaluate
from spacy_paradigm.evaluation.splits import lexical_splits, prepare, random_splits
from spacy_paradigm.pairs.pair import Pair
from tests.helpers import ROOT, blank_component, make_doc

LABELS = ["antonym", "hypernym", "synonym", "unrelated"]


@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from([*LABELS, None]))))
def test_the_cogalex_scores_equal_scikit_learns(rows):
    gold, predicted = zip(("antonym", None), *rows, strict=True)
    summary = summarise(gold, predicted)
    gold, predicted = np.array(gold), np.array([str(label) for label in predicted])
    for name, kept, labels in [
        ("related_rows_f1", gold != "unrelated", LABELS[:3]),
        ("all_rows_f1", gold != "", LABELS[:3]),
        ("weighted_f1", gold != "", LABELS),
    ]:
        expected = f1_score(
            gold[kept], predicted[kept], labels=labels, average="weighted", zero_division=0
        )
        assert summary[name] == pytest.approx(expected)


def test_precision_is_over_answers_and_recall_over_all():
    summary = summarise(list("aaabb"), ["a", "a", None, "a", None])
    assert [
        summary[n] for n in ("precision", "recall", "f1", "coverage", "baseline")
    ] == pytest.approx([2 / 3, 0.4, 0.5, 0.6, 0.6])
    low, high = summarise(["a"] * 400, ["a", "b"] * 200)["intervals"]["recall"]
    assert (low, high) == pytest.approx((0.451, 0.549), abs=0.008)
    assert calibration_error(np.array([0.95, 0.95, 0.55]), np.array([1, 0, 1])) == pytest.approx(
        0.45
    )


def test_significance():
    # A chi-squared of 4 with one degree of freedom.
    assert chi_squared(30, 50, 20, 50) == pytest.approx(0.0455, abs=1e-4)
    first, second = ["a"] * 15 + ["b"] * 5, ["b"] * 15 + ["a"] * 5
    found = approximate_randomisation(["a"] * 20, first, second, rounds=20_000)
    assert found["recall"] == pytest.approx(binomtest(15, 20).pvalue, abs=0.005)


def test_precision_is_tested_against_the_majority_of_the_answered_pairs():
    # The answered pairs are mostly antonyms, so always saying antonym is no achievement.
    rows = [("antonym", "antonym")] * 80 + [("synonym", "antonym")] * 20 + [("synonym", None)] * 60
    result = paper2013._split_scores([Outcome(Pair("a", "b", g), p, 1, 0) for g, p in rows])
    assert (result["baseline"], result["answered_baseline"], result["precision"]) == (0.5, 0.8, 0.8)
    assert result["p"]["majority"] == pytest.approx(1)


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_control_is_balanced_within_word_classes(lang, monkeypatch):
    monkeypatch.chdir(ROOT)
    pairs = control.clean_pairs(lang)
    cells = Counter((pair.pos, pair.label) for pair in pairs)
    assert len(cells) == 9 and len({(pos, size) for (pos, _), size in cells.items()}) == 3
    assert len({frozenset(pair.key) for pair in pairs}) == len(pairs) > 1500
    assert {pair.strength for pair in pairs} == {1} and control.clean_pairs("nl") == []


def test_preparation_drops_weak_and_ambiguous_pairs():
    pairs = [
        Pair("a", "b", "p"),
        Pair("a", "b", "p"),
        Pair("c", "d", "p"),
        Pair("e", "f", "p", None, 5),
    ]
    assert prepare([*pairs, Pair("e", "f", "q", None, 2)], 2) == [Pair("a", "b", "p", None, 2)]


@given(
    st.lists(st.builds(Pair, *[st.sampled_from("abcdefgH")] * 2, st.sampled_from("pq")), min_size=3)
)
def test_splits_test_each_pair_once_and_leak_nothing(pairs):
    for make, seen in (
        (random_splits, lambda p: {frozenset(p.key)}),
        (lexical_splits, lambda p: set(p.key)),
    ):
        splits = make(pairs, 3)
        assert sorted(row for _, test in splits for row in test) == list(range(len(pairs)))
        for train, test in splits:
            assert not any(seen(pairs[a]) & seen(pairs[b]) for a in train for b in test)


def test_the_split_is_stratified():
    pairs = [Pair(f"{n}", "y", "pq"[n % 2], ["NOUN", "VERB"][n // 20]) for n in range(40)]
    assert sorted(pairs[row][2:4] for row in random_splits(pairs, 5)[0][1]) == sorted(
        [(a, b) for a in "pq" for b in ("NOUN", "VERB")] * 2
    )


def test_targets_are_balanced_and_follow_class_sizes():
    words = [
        Target(f"w{n}", "NOUN", senses, "big" if n % 4 else "small", frequency)
        for n in range(40)
        for senses in (1, 2, 7)
        for frequency in (5, 300, 4000, 50_000)
    ]
    sample = sample_targets(words, per_cell=8)
    assert [len(cell) for cell in sample.values()] == [8] * 9
    assert sum(t.semantic_class == "small" for cell in sample.values() for t in cell) == 18


@pytest.fixture(scope="module")
def batch():
    """Each label has its pattern and marker, and each pair one pattern of its own."""
    relations, links = blank_component(), {"antonym": "but", "synonym": "or", "hypernym": "<b> and"}
    pairs = [Pair(f"a{n}", f"b{n}", list(links)[n % 3]) for n in range(150)]
    sentences = [f"{x} {link} {y}" for x, y, label, *_ in pairs for link in (links[label], f"w{x}")]
    relations.collect([make_doc(relations.vocab, *sentences)])
    return study.with_classes(pairs, relations.index)


@pytest.mark.parametrize(
    "block",
    [
        study.patterns(weighting="pmi_relation"),
        study.patterns(drop_unreliable=0.005),
        study.combined(),
        None,
    ],
)
def test_shuffled_labels_give_chance(batch, block):
    assert study.scores(study.run(block, batch))["f1"] > 0.9
    labels = np.random.default_rng(0).permutation(batch.labels).tolist()
    pairs = [pair._replace(label=label) for pair, label in zip(batch.pairs, labels, strict=True)]
    assert (
        study.scores(study.run(block, study.with_classes(pairs, batch.index)))["precision"] < 0.45
    )


def test_every_model_is_scored_on_the_same_pairs_that_meet(batch):
    met, apart = Pair("a0", "b0", "antonym"), Pair("a0", "b1", "synonym")
    runs = {
        "patterns": [Outcome(met, None, 0), Outcome(apart, None, 0)],
        "other": [Outcome(met, "antonym", 1), Outcome(apart, "antonym", 1)],
    }
    scores = score_meeting_pairs(runs, batch.index)
    assert [(s["pairs"], s["recall"]) for s in scores.values()] == [(1, 0), (1, 1)]


def test_pairs_from_a_lexicon_that_the_model_reads_are_refused():
    with pytest.raises(ParadigmError, match="drawn from wordnet"):
        evaluate(blank_component().classifier, [Pair("hot", "cold", "antonym", origin="wordnet")])


def test_both_papers_make_one_safe_page(batch, tmp_path, monkeypatch):
    monkeypatch.setattr(paper2013, "sweeps", lambda batch, fine: study.sweeps(batch, fine=False))
    senses = {(word, "NOUN"): 1 + n % 2 for n, pair in enumerate(batch.pairs) for word in pair.key}
    sections = paper2013.experiments(batch, senses) + paper2014.experiments(batch)
    sections += [study.learning_curve(batch), *study.telling(batch)]
    assert sections[1]["scores"]["basic"]["f1"] == sections[1]["scores"]["decision tree"]["f1"] == 1
    assert sections[2]["scores"].keys() == {"monosemous", "polysemous"}
    write_report(tmp_path / "report.html", "Title", "", {"en": sections})
    page = (tmp_path / "report.html").read_text()
    assert page.count("<svg") == 4 and "X &lt;b&gt; and Y" in page and "<b> and" not in page
