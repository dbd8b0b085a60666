"""The starter reads a short form as the corpus spells it out."""

import pytest

from spacy_paradigm.evidence.spelled import spelled_out
from spacy_paradigm.pairs.pair import Pair
from tests.helpers import blank_component

PUMP = "Prime the borehole water pump (BWP) first."


def with_corpus(*sentences, lang="en"):
    relations = blank_component(lang)
    relations.collect(list(sentences), fast=True)
    return relations


@pytest.mark.parametrize(
    ("sentences", "other", "meant"),
    [
        ([PUMP], "pump", "borehole water pump"),
        (["BWP stands for borehole water pump."], "pump", "borehole water pump"),
        ([PUMP, "Oil both borehole water pumps (BWPs)."], "pump", "borehole water pump"),
        ([PUMP, "Send the basic work plan (BWP) too."], "pump", "BWP"),
        ([PUMP], "basic work plan", "BWP"),
        ([*(f"Start pump {n} (BWP)." for n in range(12)), PUMP], "pump", "borehole water pump"),
        (["The BWP (see above) is loud."], "pump", "BWP"),
    ],
)
def test_only_a_clear_definition_is_followed(sentences, other, meant):
    batch = with_corpus(*sentences).classifier.batch([Pair("BWP", other), Pair(other, "BWP")])
    assert [pair[:2] for pair in spelled_out(batch).pairs] == [(meant, other), (other, meant)]


def test_the_answer_is_that_of_the_long_form_and_says_so():
    explanation = with_corpus(PUMP).explain("BWP", "pump")
    assert (explanation.prediction.x, explanation.prediction.label) == ("BWP", "hypernym")
    assert "long_form" in explanation.prediction.sources
    assert explanation.grounds[0] == "The corpus defines “BWP” as “borehole water pump”."
    assert blank_component().classify("BWP", "pump").score < 0.5 < explanation.prediction.score


def test_the_corpus_overrules_a_known_short_form():
    assert blank_component("de").classify("EU", "Staatenbund").label == "hypernym"
    relations = with_corpus("Die elektrische Umwälzpumpe (EU) läuft.", lang="de")
    assert relations.classify("EU", "Pumpe").label == "hypernym"
