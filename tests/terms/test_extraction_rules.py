from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

from spacy_paradigm.cli import app
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.terms.citation import cite
from spacy_paradigm.terms.extraction import STEPS_PER_DOUBLING, find_terms, keyness
from spacy_paradigm.terms.spelling import Spelling
from spacy_paradigm.terms.term import Term
from spacy_paradigm.terms.twins import merge_twins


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


def repeated(relations, *sentences):
    """The terms of a text that has each of the sentences three times."""
    relations.collect([sentence.format(n) for sentence in sentences for n in (2, 3, 4)])
    return {term.text: term for term in relations.terms(min_count=3)}


def tagged(relations, tmp_path, *sentences):
    """The same for words such as `Form/TAG` or `Form/TAG/lemma`, with a tagger's errors."""
    lines = []
    for sentence, number in product(sentences, "234"):
        for n, word in enumerate(f"{sentence} ./PUNCT {number}/NUM".split(), 1):
            form, tag, *lemma = word.split("/")
            lines.append("\t".join([str(n), form, *(lemma or [form]), tag, *"______"]))
        lines.append("")
    (tmp_path / "text.conllu").write_text("\n".join([*lines, ""]), "utf-8")
    lang = relations.classifier.lang
    command = ["index", str(tmp_path / "text.conllu"), "--lang", lang, "--workers", "1"]
    assert CliRunner().invoke(app, [*command, "--output", str(tmp_path / "index")]).exit_code == 0
    found = find_terms(Index.open(tmp_path / "index"), relations.classifier.pack, min_count=3)
    return {term.text: term.pos for term in found}


@pytest.mark.parametrize(
    ("sentence", "fragment"),
    [
        ("Update/NOUN/update documentation/NOUN for/ADP us/PRON", "update documentation"),
        ("You/PRON can/AUX use/NOUN commands/NOUN/command here/ADV", "use command"),
        ("Raises/PROPN TypeError/PROPN if/SCONJ empty/ADJ", "Raises TypeError"),
        ("The/DET stroke/NOUN risk/NOUN increases/NOUN/increase", "stroke risk increase"),
        ("Raise/VERB the/DET default/NOUN recursion/NOUN limit/VERB", "default recursion"),
        ("She/PRON has/VERB A/PROPN headache/NOUN", "A headache"),
        ("On/ADP hormone/NOUN therapy/NOUN Patients/NOUN/patient ask/VERB", "therapy Patient"),
    ],
)
def test_a_fragment_is_no_term(english, tmp_path, sentence, fragment):
    found = tagged(english, tmp_path, sentence)
    assert found and not any(fragment.lower() in text.lower() for text in found)


def test_a_term_may_begin_like_a_command(english, tmp_path):
    sentences = "Return/NOUN/return value/NOUN of/ADP it/PRON", "Its/DET return/NOUN value/NOUN"
    assert "return value" in tagged(english, tmp_path, *sentences)


@pytest.mark.parametrize(
    ("sentence", "term", "pos"),
    [
        ("Call/VERB pg_dump/ADJ now/ADV", "pg_dump", "NOUN"),
        ("They/PRON have/VERB polydactyly/ADV", "polydactyly", "NOUN"),
        ("It/PRON is/AUX unmutated/VERB/unmutate", "unmutated", "ADJ"),
        ("Brush/VERB the/DET children/NOUN/child", "child", "NOUN"),
        ("Read/VERB the/DET RFCs/PROPN", "RFC", "NOUN"),
        ("It/PRON harms/VERB cardiomyocytes/NOUN/cardiomyocyte", "cardiomyocyte", "NOUN"),
        ("They/PRON have/VERB measles/NOUN/measle", "measles", "NOUN"),
        ("Developer/PROPN Options/PROPN", "developer option", "NOUN"),
    ],
)
def test_an_english_taggers_guess_is_mended(english, tmp_path, sentence, term, pos):
    assert tagged(english, tmp_path, sentence)[term] == pos


@pytest.mark.parametrize(
    ("sentence", "term", "pos"),
    [
        ("Nimm/VERB lieber/ADV aptitude/ADJ/aptitud", "aptitude", "NOUN"),
        ("Das/PRON ist/AUX geroutet/VERB", "geroutet", "ADJ"),
        ("Die/DET niedrigste/ADJ/niedrigst gilt/VERB", "niedrigste", "ADJ"),
        ("Auf/ADP eine/DET sichere/ADJ/sicher Weise/NOUN/Weiser", "sichere Weise", "NOUN"),
        ("Zur/ADP direkten/ADJ/direkt Steuer/NOUN", "direkte Steuer", "NOUN"),
        ("Bei/ADP Vereinten/ADJ/vereint Nationen/NOUN/Nation", "Vereinte Nationen", "NOUN"),
        ("Setze/VERB max_connections/X", "max_connections", "NOUN"),
        ("Wähle/VERB dann/ADV Steuerrelevant/NOUN", "steuerrelevant", "ADJ"),
        ("Es/PRON ist/AUX EDV-gestützte/ADJ", "EDV-gestützt", "ADJ"),
        ("Mit/ADP dem/DET Paketnamen/NOUN", "Paketname", "NOUN"),
        ("Der/DET zertifizierte/ADJ/zertifiziert Mediator/NOUN", "zertifizierter Mediator", "NOUN"),
        ("Beim/ADP schnellen/ADJ/schnell Einfügen/NOUN", "schnelles Einfügen", "NOUN"),
    ],
)
def test_a_german_taggers_guess_is_mended(german, tmp_path, sentence, term, pos):
    assert tagged(german, tmp_path, sentence)[term] == pos


def test_a_participle_without_its_complement_begins_no_term(german, tmp_path):
    sentence = "Das/DET mit/ADP Namen/NOUN/Name versehene/ADJ/versehen Objekt/NOUN"
    assert tagged(german, tmp_path, sentence).keys() == {"Name", "Objekt"}


def test_a_part_of_a_foreign_name_is_no_term(german, tmp_path):
    found = tagged(german, tmp_path, "Im/ADP Filesystem/X Hierarchy/PROPN Standard/PROPN")
    assert "Hierarchy Standard" not in found and "Hierarchy" not in found


def test_a_noun_that_is_seldom_tagged_as_an_adjective_is_one_term():
    classes = {"NOUN": 50, "ADJ": 4}
    terms = [Term("filename", pos, n, 1, (), n) for pos, n in classes.items()]
    merged = merge_twins(terms, (), installed_pack("en"))
    assert {(term.pos, term.count) for term in merged.values()} == {("NOUN", 54)}


def test_a_compounds_plural_is_read_like_its_head(german, tmp_path):
    found = tagged(german, tmp_path, "Alle/DET Handelsformen/NOUN", "Eine/DET Form/NOUN")
    assert "Handelsform" in found


def test_an_english_passage_gives_no_german_terms(german, tmp_path):
    english = "This/PROPN is/PROPN the/PROPN staff/PROPN"
    assert tagged(german, tmp_path, english, "Ein/DET Takt/NOUN").keys() == {"Takt"}


def test_type_makes_a_term_only_with_a_noun_or_a_number(english):
    found = repeated(english, "The data type has {} bits.", "It is a rare type of {} cancers.")
    assert "data type" in found and not {"type", "rare type"} & found.keys()


def test_a_number_after_type_ends_a_term(english):
    found = repeated(english, "All {} had neurofibromatosis type 1 then.")
    assert {"neurofibromatosis type 1", "neurofibromatosis"} <= found.keys()
    assert "neurofibromatosis type" not in found


def test_the_last_word_of_one_spelling_is_no_form_of_another(english):
    closed = Spelling(("btree",), ("btrees",), 3, False)
    hyphened = [Spelling((b, "-", "tree"), (b, "-", "tree"), 2, False) for b in "Bb"]
    assert cite([closed, *hyphened], "NOUN", english.classifier.pack) == "btree"
