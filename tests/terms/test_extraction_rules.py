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
