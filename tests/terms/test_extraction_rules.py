import numpy as np
import pytest

from spacy_paradigm.terms.citation import Spelling, cite
from spacy_paradigm.terms.extraction import STEPS_PER_DOUBLING, keyness


def terms(relations, *texts):
    relations.collect(texts)
    return {term.text: term for term in relations.terms()}


def test_a_word_is_as_common_as_all_its_classes_together(english):
    steps = np.array([1, 10], np.uint8) * STEPS_PER_DOUBLING
    table = {"tokens": 1_000_000, "keys": np.array([7, 7], np.uint32), "steps": steps}
    pack = english.classifier.pack.with_own(general=table)
    keys = np.array([7 << 32 | 1, 8 << 32], np.uint64)
    found = keyness(keys, np.array([1026, 1026]), 1_000_000, pack)
    assert found == pytest.approx([1, 1027])


def test_a_hyphenated_adjective_keeps_its_participle(english):
    assert "procedure-oriented" in terms(english, "The style is procedure-oriented.")


def test_a_lemma_brings_no_hyphen_that_the_text_lacks(german):
    spelling = Spelling(("Streitwert",), ("Streit-wert",), 3, False)
    assert cite([spelling], "NOUN", german.classifier.pack) == "Streitwert"


def test_a_german_imperative_is_no_noun(german):
    found = terms(german, "Wählen Sie die Zelle.", "Klicken Sie auf das Symbol.")
    assert {"Zelle", "Symbol"} <= found.keys() and not {"Wählen", "Klicken", "Klick"} & found.keys()


def test_an_adjective_after_zu_begins_no_term(german):
    found = terms(german, "Das sind die zu beachtenden Vorschriften.")
    assert "Vorschrift" in found and not any(" " in text for text in found)


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("They reported a loss of appetite again.", "loss of appetite"),
        ("Food passes the small intestine slowly.", "small intestine"),
        ("Boys with delayed puberty were seen.", "delayed puberty"),
        ("We measured the curvature of the spine there.", "curvature of the spine"),
    ],
)
def test_a_longer_phrase_is_a_term_once_it_is_established(english, sentence, term):
    assert term not in terms(english, *(f"{sentence} It was day {n}." for n in range(4)))
    assert terms(english, f"{sentence} That was all.")[term].count == 5


def test_a_phrase_with_of_has_one_key_for_its_plural(english):
    texts = [f"It has {n} degrees of freedom." for n in range(4)]
    texts += [f"Joint {n} has one degree of freedom." for n in range(2)]
    found = terms(english, *texts)["degree of freedom"]
    assert (found.count, found.variants) == (6, ("degrees of freedom",))


def test_a_verb_and_its_object_are_no_term(english):
    assert "reduced cost" not in terms(english, *(f"Firm {n} has reduced costs." for n in range(6)))


def test_a_latin_plural_is_cited_as_the_text_has_it(german):
    spelling = Spelling(("statistischen ", "Daten"), ("statistisch", "Datum"), 3, False)
    assert cite([spelling], "NOUN", german.classifier.pack) == "statistische Daten"
