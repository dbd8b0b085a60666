import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.lang.vectors import unit
from spacy_paradigm.pairs.pair import LABELS, Prediction
from spacy_paradigm.terms.term import Term
from spacy_paradigm.terms.twins import merge_twins
from spacy_paradigm.thesaurus.calibration import calibrated
from spacy_paradigm.thesaurus.candidates import Candidate, find_candidates
from spacy_paradigm.thesaurus.discover import discover, judge, vocabulary_of
from spacy_paradigm.thesaurus.export.links import MIN_SCORE
from spacy_paradigm.thesaurus.neighbours import GROUPS, nearest
from spacy_paradigm.thesaurus.ranking import MIN_SIBLINGS, ranked

DAIRY = [
    "We sell dairy products such as ice cream.",
    "They like ice cream and other dairy products.",
]


def reasons(relations, texts, terms=None):
    relations.collect(texts)
    vocabulary = vocabulary_of(relations.classifier, terms)
    return {(c.x.text, c.y.text): c.reason for c in find_candidates(relations.index, vocabulary)}


def judged(x, y, label="synonym", keyness=1.0, reason="neighbour", score=0.9):
    terms = (Term(text, "NOUN", 5, keyness, (), hash(text)) for text in (x, y))
    scores = {label: score, "unrelated": 1 - score}
    prediction = Prediction(x, y, label, score, scores, ("form",), (x, y), "NOUN", 0)
    return Candidate(*terms, None, {reason: 1}), prediction


@pytest.mark.parametrize("terms", [None, ["cream", "ice cream", "dairy product", "product"]])
def test_the_longest_term_is_taken(english, terms):
    english.collect(DAIRY * 3)
    found = {(p.x, p.y, p.label): s for p, s in english.discover(terms, min_score=0.3)}
    sentence = found["ice cream", "dairy product", "hypernym"]
    assert [text for text, marked in sentence.runs() if marked] in (
        ["ice cream", "dairy products"],
        ["dairy products", "ice cream"],
    )
    stated = {pair for pair, reason in reasons(english, [], terms).items() if reason == "example"}
    assert stated == {("ice cream", "dairy product")}


def test_each_kind_of_candidate_has_its_reason(english):
    texts = [
        "The write-ahead log (WAL) is on the file system.",
        "A filesystem has a file system driver, and the file system is full.",
        "The trachea, also called the windpipe, is long.",
        "The tumour grew. A tumor was found. The driver failed.",
        "We saw a physician. The doctor left.",
    ]
    found = reasons(english, texts)
    assert found["WAL", "write-ahead log"] == "abbreviation"
    assert found["trachea", "windpipe"] == "alias"
    assert found["filesystem", "file system"] == found["tumour", "tumor"] == "variant"
    assert found["file system driver", "driver"] == "head"
    assert "neighbour" in (found.get(("doctor", "physician")), found.get(("physician", "doctor")))


def test_a_short_form_ends_at_its_bracket(english):
    found = reasons(english, ["We used bone marrow (BM)-derived cells."])
    assert found["BM", "bone marrow"] == "abbreviation"


def test_german_long_forms_are_cited(german):
    found = reasons(german, ["Das ist ein Beschluss der Europäischen Zentralbank (EZB)."])
    assert found["EZB", "Europäische Zentralbank"] == "abbreviation"


def test_identifiers_with_the_same_letters_are_no_variants(english):
    found = reasons(english, ["Pass F_LOCK to it.", "Then the flock is called.", "Use a flock."])
    assert "variant" not in found.values()


def test_a_rare_singular_is_shown_by_its_plurals_sentence(german):
    filler = [f"Das Haus {n} ist alt und der Garten {n} ist sehr klein." for n in range(200)]
    plural = [f"Wir kennen {n} Fahrzeugarten hier." for n in range(3)]
    german.collect([*filler, *plural, "Ein Moped ist eine Fahrzeugart."], fast=True)
    vocabulary = vocabulary_of(german.classifier)
    assert vocabulary.lookup("Fahrzeugarten", "NOUN").text == "Fahrzeugart"
    assert {term.key for term in vocabulary.terms} <= vocabulary.found.examples.keys()


def test_a_foreign_long_form_stays_as_it_is(german):
    assert reasons(german, ["Wir legen eine Rate Table (RT) an."])["RT", "Rate Table"]


def test_a_name_that_one_sentence_gives_is_drafted(english):
    english.collect(["The frizzer, also called the snark valve, is long."])
    found = {(frozenset([p.x, p.y]), p.label) for p, _ in english.discover()}
    assert (frozenset(["frizzer", "snark valve"]), "synonym") in found


def test_a_word_of_many_senses_is_not_exported_unchecked(english):
    english.collect(["Take the windpipe.", "Capture the trachea."] * 3)
    candidates = [judged(*pair)[0] for pair in [("take", "capture"), ("windpipe", "trachea")]]
    many, few = (p.scores["synonym"] for _, p in judge(english.classifier, candidates))
    assert many < MIN_SCORE <= few


def test_a_capitalised_plural_is_no_term_of_its_own():
    counts = {"sign": 9, "Signs": 3, "window": 4, "Windows": 9}
    terms = [Term(text, "NOUN", n, 1, (), key) for key, (text, n) in enumerate(counts.items())]
    merged = merge_twins(terms, (), installed_pack("en"))
    assert [(t.text, t.count) for t in merged.values()] == [
        *[("sign", 12)] * 2,
        *[("window", 4), ("Windows", 9)],
    ]


def test_a_list_allows_no_other_terms(english):
    texts = ["We sell fruits such as apples and pears.", "A virtual machine (VM) runs."]
    assert set(reasons(english, texts, ["apple", "fruit", "quince"])) == {("apple", "fruit")}
    assert english.discover(["quince"]) == []


def test_terms_that_never_meet_get_a_sentence_each(english):
    english.collect(["We saw a physician today.", "The doctor left early."])
    (row,) = (
        r for r in discover(english.classifier) if "doctor" in (r.prediction.x, r.prediction.y)
    )
    assert row.prediction.label == "synonym"
    marked = [sentence.tokens[sentence.x][0].text for sentence in row.sentences]
    assert marked == [row.prediction.x, row.prediction.y]


def test_the_domains_pairs_come_first_and_siblings_do_not_flood():
    siblings = [judged(f"a{n}", f"b{n}", "cohyponym", keyness=0.5) for n in range(100)]
    rows = ranked([judged("hour", "time"), *siblings, judged("tuple", "row", keyness=50)])
    assert [prediction.x for _, prediction in rows[:2]] == ["tuple", "hour"]
    assert len(rows) == 2 + MIN_SIBLINGS


def test_calibration_weighs_the_reason_and_keeps_a_users_own_label():
    pack = installed_pack("en")
    scores = dict.fromkeys(LABELS, 0.0) | {"synonym": 0.3, "cohyponym": 0.5, "brand": 0.2}
    rows = [judged("relay", "switch", reason=reason) for reason in ("alias", "list")]
    predictions = [replace(prediction, scores=scores) for _, prediction in rows]
    named, listed = calibrated(pack.calibration, [c for c, _ in rows], predictions, pack)
    assert named.scores["synonym"] > 2 * listed.scores["synonym"]
    assert named.scores["brand"] == 0.2
    assert sum(named.scores.values()) == pytest.approx(1, abs=1e-5)


@given(st.integers(1, 40), st.integers(1, 5), st.integers(0, 99))
def test_nearest_agrees_with_sorting(size, n, seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(size, 4)))
    rows = np.arange(size)
    found = set(map(tuple, nearest(vectors, vectors, rows, rows, n).tolist()))
    by_cosine = [sorted(set(rows) - {r}, key=lambda o: -vectors[r] @ vectors[o]) for r in rows]
    assert found == {(row, other) for row in rows for other in by_cosine[row][:n]}


def test_among_many_terms_the_nearest_is_still_found():
    vectors = unit(np.random.default_rng(0).normal(size=(2 * GROUPS + 7, 8)))
    queries, among = vectors[::-1], np.arange(100, len(vectors))
    found = set(map(tuple, nearest(queries, vectors, np.arange(100), among, 3).tolist()))
    assert found >= {(row, len(vectors) - 1 - row) for row in range(100)}


def test_a_parent_is_found_that_no_sentence_names(english):
    english.collect(["Take ibuprofen now.", "A painkiller helps.", "The garden is green."])
    found = {(p.x, p.y, p.label) for p, _ in english.discover()}
    assert ("ibuprofen", "painkiller", "hypernym") in found


def test_the_terms_command(paradigm, tmp_path):
    text = "The ring buffers fill up. A ring buffer holds the day's changes.\n" * 3
    (tmp_path / "a.txt").write_text(text)
    paradigm("index", tmp_path / "a.txt", "--lang", "en", "--output", tmp_path / "index")
    output = paradigm("terms", "--index", tmp_path / "index", "-n", 1).stdout
    (row,) = csv.DictReader(io.StringIO(output), delimiter="\t")
    assert float(row.pop("keyness")) > 1000
    assert row == {"term": "ring buffer", "pos": "NOUN", "count": "6", "variants": "ring buffers"}


def test_a_long_form_is_cut_out_of_a_german_compound(german):
    texts = [
        "Das ist ein SVG (Scalable Vector Graphics)-Editor.",
        "Er nutzt die Pseudo-Top-Level-Domain (TLD) gern.",
    ]
    found = {pair for pair, reason in reasons(german, texts).items() if reason == "abbreviation"}
    assert found == {("SVG", "Scalable Vector Graphics"), ("TLD", "Top-Level-Domain")}


def test_names_in_code_are_no_variants(english):
    texts = ["The JSONObject is full.", "The JSON object is new.", "The JSON object is old."]
    texts += ["The sync_to_async is slow.", "The async_to_sync is fast."]
    assert "variant" not in reasons(english, texts).values()
