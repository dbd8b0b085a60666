import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_paradigm.lang.vectors import Vectors
from spacy_paradigm.pipeline.candidates import CandidateFinder
from spacy_paradigm.pipeline.passages import Passages
from tests.helpers import blank_component


def annotated(relations, text):
    doc = relations.nlp(text)
    return {
        (text[slice(*found["x_chars"])], found["label"], text[slice(*found["y_chars"])])
        for found in doc._.paradigm_relations
    }


def examples(general, *specific):
    return {(general, "hyponym", term) for term in specific}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Browsers such as Firefox and Chrome are free.",
            examples("Browsers", "Firefox", "Chrome"),
        ),
        (
            "We sell kitchen appliances such as air fryers.",
            examples("kitchen appliances", "air fryers"),
        ),
        (
            "It has symptoms such as loss of appetite, fever and nausea.",
            examples("symptoms", "loss of appetite", "fever", "nausea"),
        ),
        (
            "He read historians including John B. Bury.",
            examples("historians", "John B. Bury"),
        ),
        (
            "The write-ahead log (WAL) is flushed.",
            {("write-ahead log", "synonym", "WAL")},
        ),
        (
            "Heads of state, including kings and emperors, came.",
            examples("Heads of state", "kings", "emperors"),
        ),
        (
            "The symptoms include fever, sweating and nausea.",
            examples("symptoms", "fever", "sweating", "nausea"),
        ),
        (
            "A hash table is a data structure that maps keys.",
            {("hash table", "hypernym", "data structure")},
        ),
        (
            "The write buffer, also called the store queue, is flushed.",
            {("write buffer", "synonym", "store queue")},
        ),
        (
            "The bluefish (Pomatomus saltatrix) lives here.",
            {("bluefish", "synonym", "Pomatomus saltatrix")},
        ),
        (
            "It was first used by the chemist John Mayow.",
            examples("chemist", "John Mayow"),
        ),
        (
            "There are three measures of dispersion: range, variance and spread.",
            examples("measures of dispersion", "range", "variance", "spread"),
        ),
        ("In Spain, a siesta that is long helps.", set()),
        ("In Spain, a country that is hot, people rest.", {("Spain", "hypernym", "country")}),
        ("They mine zinc and other metals.", {("zinc", "hypernym", "metals")}),
        ("We had hot soup and cold bread.", {("hot", "antonym", "cold")}),
    ],
)
def test_english_statements(english, text, expected):
    assert {found for found in annotated(english, text) if found[1] != "cohyponym"} == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sie nutzt soziale Netzwerke wie Facebook und Instagram.",
            examples("soziale Netzwerke", "Facebook", "Instagram"),
        ),
        ("Er züchtet Haustiere (z. B. Kaninchen).", examples("Haustiere", "Kaninchen")),
        (
            "Das steht im Bürgerlichen Gesetzbuch (BGB).",
            {("Bürgerlichen Gesetzbuch", "synonym", "BGB")},
        ),
        (
            "Er besuchte die Städte Bonn und Trier.",
            examples("Städte", "Bonn", "Trier"),
        ),
        ("Sie spielte in der Fernsehserie Tatort mit.", examples("Fernsehserie", "Tatort")),
        ("Das sagte Anna Berger (Gesang).", set()),
        ("Er hat die gleichen Rechte wie Ärzte.", set()),
    ],
)
def test_german_statements(german, text, expected):
    assert {found for found in annotated(german, text) if found[1] != "cohyponym"} == expected


def test_the_words_within_a_term_are_not_paired(english):
    found = annotated(english, "Pay with a credit card or a debit card.")
    assert {(x, y) for x, _, y in found} <= {("credit card", "debit card")}
    assert not annotated(english, "Season with salt.")
    assert not annotated(english, "Then season with salt.")


def test_half_a_word_is_no_term(german):
    found = annotated(german, "Der Strom kommt aus Kohle-, Gas- und Wasserkraftwerken.")
    assert not {term for x, _, y in found for term in (x, y)} & {"Kohle-", "Gas-"}


def test_x_and_y_are_the_heads(english):
    doc = english.nlp("We  sell kitchen appliances such as air fryers.")
    (found,) = doc._.paradigm_relations
    assert (doc[found["x"]].text, doc[found["y"]].text) == ("appliances", "fryers")
    assert found["pattern"] == "X such as Y"


def test_a_correction_overrules_the_sentence(english):
    rows = [("air fryer", "kitchen appliance", "unrelated"), ("WAL", "write-ahead log", "hypernym")]
    english.fit(rows, from_starter=True)
    assert not annotated(english, "We sell kitchen appliances such as air fryers.")
    found = annotated(english, "The write-ahead log (WAL) is flushed.")
    assert found == {("write-ahead log", "hyponym", "WAL")}


def test_a_doc_is_annotated_alike_alone_and_in_a_batch(english):
    texts = ["We sell tools such as", "hammers and saws.", "", "\n", "Zinc and other metals", "("]
    batch = [doc._.paradigm_relations for doc in english.nlp.pipe(texts)]
    assert batch == [english.nlp(text)._.paradigm_relations for text in texts]
    assert batch[4]


@pytest.mark.parametrize("opening", ["We sell", "It is in the", "He said (", 'He said "'])
def test_a_doc_does_not_read_the_end_of_the_one_before(english, opening):
    text = "smoking and other habits) are bad"
    _, after = english.nlp.pipe([opening, text])
    assert after._.paradigm_relations == english.nlp(text)._.paradigm_relations


def test_a_sentence_break_within_brackets_ends_no_statement(english):
    doc = english.nlp("A sonnet (see below) is a poem that rhymes.", disable=["paradigm_relations"])
    broken = Doc(
        doc.vocab,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        sent_starts=[token.text in ("A", "below") for token in doc],
    )
    (found,) = english(broken)._.paradigm_relations
    assert (doc[found["x"]].text, doc[found["y"]].text) == ("sonnet", "poem")


def test_a_statement_gives_no_label_that_the_model_lacks():
    relations = blank_component()
    rows = [("hot", "cold", "antonym"), ("wet", "dry", "antonym")]
    relations.fit([*rows, ("cat", "sky", "unrelated"), ("pen", "sea", "unrelated")])
    doc = relations.nlp("They mine zinc and other metals.")
    assert {found["label"] for found in doc._.paradigm_relations} <= {"antonym"}


def test_a_pipeline_without_a_tagger_finds_statements():
    found = annotated(blank_component(), "We sell kitchen appliances such as air fryers.")
    assert found == examples("kitchen appliances", "air fryers")


def test_statements_are_read_alike_with_other_vectors():
    relations, text = blank_component(), "Browsers such as Firefox and Chrome are free."
    classifier = relations.classifier
    other = Vectors.compress(["browser"], np.ones((1, 8)), np.ones(1, np.uint8))
    passages = Passages([relations.nlp.make_doc(text)], classifier.pack)
    stated = [
        [found for found in CandidateFinder(model).find(passages) if found.stated]
        for model in (classifier, classifier.with_own({"vectors": other.state}))
    ]
    assert stated[0] and stated[0] == stated[1]


def test_pairs_are_read_alike_in_blocks_of_any_size(english, monkeypatch):
    text = "They mine zinc and other metals. Browsers such as Firefox and Chrome are free."
    whole = english.nlp(text)._.paradigm_relations
    monkeypatch.setattr("spacy_paradigm.pipeline.clues.BLOCK_PAIRS", 1)
    monkeypatch.setattr("spacy_paradigm.pipeline.reader.BLOCK_SENTENCES", 1)
    assert len(whole) >= 3
    assert english.nlp(text)._.paradigm_relations == whole
