"""With the real taggers, and with the fast one."""

import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.corpus.tag.fast import FastTagger
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.lang.tokens import Paragraph
from tests.helpers import blank_component, make_doc

both = pytest.mark.parametrize("fast", [False, True])


@both
@pytest.mark.parametrize(
    ("text", "x", "y", "pattern"),
    [
        ("Die Suppe ist heiß, nicht kalt.", "heiß", "kalt", "X , nicht Y"),
        (
            "Er macht die Tür auf und sie macht sie zu.",
            "aufmachen",
            "zumachen",
            "X der Tür auf und sie Y",
        ),
        ("Wir mögen Hunde und andere Tiere.", "hund", "Tieren", "X und anderer Y"),
        ("Dort leben Wölfe und Mäuse.", "Wolf", "Maus", "X und Y"),
        ("Er aß und schlief.", "essen", "schlafen", "X und Y"),
        ("Wir kaufen Äpfel und Birnen.", "Apfel", "Birne", "X und Y"),
        ("Es gibt Tiere, z. B. Hunde.", "Hund", "Tier", "Y , z.B. X"),
        ("Es gibt Tiere, z.B. Hunde.", "Hund", "Tier", "Y , z.B. X"),
        (
            "Der Hund bellt; dagegen schläft die Katze.",
            "Hund",
            "Katze",
            "X bellen ; dagegen schlafen der Y",
        ),
        (
            unicodedata.normalize("NFD", "Das ist schön\xa0oder\nhäss\xadlich."),
            "schön",
            "hässlich",
            "X oder Y",
        ),
    ],
)
def test_german_patterns(german, fast, text, x, y, pattern):
    german.collect([text], fast=fast)
    assert german.evidence(x, y).patterns == {pattern: 1}


@both
@pytest.mark.parametrize(
    ("text", "x", "y", "pattern"),
    [
        ("The soup was hot, not cold.", "Hot", "COLD", "X , not Y"),
        ("We like animals such as dogs.", "dogs", "animal", "Y such as X"),
        ("The stars and other celestial bodies shine.", "star", "celestial_body", "X and other Y"),
        ("Zorbles and other plimvats are sold.", "zorble", "plimvat", "X and other Y"),
        ("We studied nopotiks such as nuboruks.", "nuboruk", "nopotik", "Y such as X"),
        ("It is what we have.", "be", "have", "X what we Y"),
        ("They passed on or withheld it.", "pass on", "withhold", "X or Y"),
        ("He is well-known or obscure.", "well-known", "obscure", "X or Y"),
        ("We saw Paris and other cities.", "paris", "city", "X and other Y"),
    ],
)
def test_english_patterns(english, fast, text, x, y, pattern):
    english.collect([text], fast=fast)
    assert english.evidence(x, y).patterns == {pattern: 1}


@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("Hunde", "Hund"),
        ("Wölfe", "Wolf"),
        ("Vögel", "Vogel"),
        ("aß", "essen"),
        ("Kosten", "Kosten"),
    ],
)
def test_an_inflected_query_needs_no_corpus(form, lemma):
    assert blank_component("de").evidence(form, form).lemmas[0] == lemma


def test_a_parser_attaches_particles_in_docs(german):
    german.collect([german.nlp("Er steht, wenn der Hahn kräht, auf und geht.")])
    assert german.evidence("aufstehen", "gehen").count == 1


def test_case_and_word_class_tell_words_apart():
    relations = blank_component("de")
    sentences = ["arm/ADJ oder reich/ADJ", "Arm/NOUN und Reich/NOUN", "Maße/NOUN und Masse/NOUN"]
    relations.collect([make_doc(relations.vocab, *sentences)])
    assert relations.evidence("arm", "reich").patterns == {"X oder Y": 1}
    assert relations.evidence("Arm", "Reich").patterns == {"X und Y": 1}
    assert relations.evidence("arm", "reich", pos="noun").patterns == {"X und Y": 1}
    assert relations.evidence("maße", "masse").patterns == {"X und Y": 1}


def test_an_acronym_is_not_a_plural(english):
    english.collect(["Teaching aids and books help.", "They studied AIDS and cancer."])
    assert english.evidence("aids", "book").lemmas == ("aid", "book")
    assert english.evidence("AIDS", "cancer").patterns == {"X and Y": 1}


def test_missing_annotation_is_named():
    relations = blank_component()
    with pytest.raises(ParadigmError, match="no lemmas"):
        relations.collect(["hot or cold"])
    with pytest.raises(ParadigmError, match="no sentence bounds"):
        relations.collect([spacy.tokens.Doc(relations.vocab, ["a", "b"], lemmas=["a", "b"])])
    with pytest.raises(ParadigmError, match="Doc in 'de'"):
        relations.collect([make_doc(spacy.blank("de").vocab, "a b")])


@both
def test_collecting_another_language_is_refused(english, fast):
    text = "Der Hund ist nicht so groß wie die Katze, aber er hat doch mehr von dem, was sie will."
    with pytest.raises(ParadigmError, match="text in 'de', not 'en'"):
        english.collect([text], fast=fast)
    assert not english.index.n_tokens


FAST = FastTagger(installed_pack("en"))


@given(st.lists(st.text('abA.,("): !?', min_size=1, max_size=25), min_size=1, max_size=4))
def test_fast_tagging_keeps_the_text(texts):
    tokens = FAST([Paragraph(line, text) for line, text in enumerate(texts)])
    written = "".join(
        tokens.forms[i] + " " * s for i, s in zip(tokens.ids, tokens.spaces.tolist(), strict=True)
    )
    assert written.split() == " ".join(texts).split()
