"""A term has one key for all its spellings, in the corpus and in a query."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.terms.entries import resolve
from spacy_paradigm.terms.heads import heads_of
from spacy_paradigm.terms.keys import Hashed
from tests.helpers import blank_component, make_doc

TEXTS = {
    "en": [
        "They sell musical instruments such as violins.",
        "Serve red, dry or white wine.",
        "Use Wi-Fi or the file systems.",
        "Check the max_size and the data.",
        "Pay by credit or debit card.",
        "She gave up but he quit.",
        "Treat Crohn's disease or colitis.",
        "Learn C# or Node.js. Watch disk I/O and getUserName() calls.",
        "Walk quickly or slowly.",
    ],
    "de": [
        "Fährst du Rad oder läufst du?",
        "Sie tritt dem Verein bei und verlässt die Partei.",
        "Das Wasser ist heiss, nicht kalt.",
        "Der Beschluß und das Urteil. Der Beschluss und das Urteil.",
        "Ein Abgeordneter oder ein Minister spricht. Sie hört den Abgeordneten oder den Minister.",
        "Es gelten Ein- und Ausfuhrzölle.",
        "Das gilt für natürliche und juristische Personen.",
        "Die Maße und das Gewicht. Die Masse oder das Volumen.",
        "Er lädt Debian-Pakete oder Quellpakete.",
        "Er dankt der Kassenärztlichen Vereinigung oder der Kammer.",
        "Er zieht sich an oder zieht sich aus.",
    ],
}


@pytest.fixture(scope="module")
def collected():
    components = {lang: blank_component(lang) for lang in TEXTS}
    for lang, relations in components.items():
        relations.collect(TEXTS[lang], fast=True)
    return components


@pytest.mark.parametrize(
    ("lang", "x", "y", "count"),
    [
        ("en", "musical instrument", "violin", 1),
        ("en", "red wines", "white wine", 1),
        ("en", "wifi", "filesystem", 1),
        ("en", "wi fi", "file-system", 1),
        ("en", "max size", "data", 1),
        ("en", "credit card", "debit card", 1),
        ("en", "give up", "quit", 1),
        ("en", "Crohn disease", "colitis", 1),
        ("en", "C#", "Node.js", 1),
        ("en", "disk I/O", "getUserName()", 1),
        ("en", "red card", "debit card", 0),
        ("de", "fahren", "laufen", 1),
        ("de", "tritt bei", "verlassen", 1),
        ("de", "heiß", "kalt", 1),
        ("de", "Beschluss", "Urteil", 2),
        ("de", "Beschluesse", "Urteile", 2),
        ("de", "Abgeordnete", "Minister", 2),
        ("de", "Einfuhrzoll", "Ausfuhrzoll", 1),
        ("de", "natuerliche Person", "juristischen Personen", 1),
        ("de", "kassenärztliche Vereinigung", "Kammer", 1),
        ("de", "Maße", "Gewicht", 1),
        ("de", "Masse", "Gewicht", 0),
        ("de", "Maße", "Volumen", 0),
        ("de", "Debianpaket", "Quellpaket", 1),
        ("de", "sich anziehen", "sich ausziehen", 1),
    ],
)
def test_any_spelling_finds_a_terms_places(collected, lang, x, y, count):
    assert collected[lang].evidence(x, y).count == count


def test_a_pattern_begins_where_each_spelling_ends(collected):
    assert collected["en"].evidence("wifi", "filesystem").patterns == {"X or the Y": 1}
    assert collected["en"].evidence("credit card", "debit card").patterns == {"X or Y": 1}


def test_adverbs_and_identifiers_are_terms(collected):
    evidence = collected["en"].evidence("quickly", "slowly", pos="ADV")
    assert (evidence.pos, evidence.count) == ("ADV", 1)
    assert collected["en"].evidence("max size", "data").lemmas == ("max_size", "data")


@pytest.mark.parametrize(
    ("lang", "typed", "cited"),
    [
        ("en", "motor vehicles", "motor vehicle"),
        ("en", "gave up", "give up"),
        ("en", "United States", "United States"),
        ("en", "data", "data"),
        ("en", "mice", "mouse"),
        ("en", "painful swelling", "painful swelling"),
        ("en", "reduced penetrance", "reduced penetrance"),
        ("en", "bends in the pipes", "bend in the pipes"),
        ("en", "SSDs", "SSD"),
        ("en", "to fail", "fail"),
        ("en", "to give up", "give up"),
        ("en", "to_char", "to char"),
        ("de", "die juristische Person", "juristische Person"),
        ("de", "die Steuer", "Steuer"),
        ("de", "mietverträge", "Mietvertrag"),
        ("de", "MIETVERTRÄGE", "Mietvertrag"),
        ("de", "künstlicher intelligenz", "künstliche Intelligenz"),
        ("de", "Deutsches Rotes Kreuz", "Deutsches Rotes Kreuz"),
        ("de", "Umlaufvermögen", "Umlaufvermögen"),
        ("de", "Kriterien", "Kriterium"),
        ("de", "Gebührensätze", "Gebührensatz"),
        ("de", "fehlenden Daten", "fehlende Daten"),
        ("de", "sozialem Verhalten", "soziales Verhalten"),
        ("de", "juristischen Personen", "juristische Person"),
        ("de", "roten Weinen", "roter Wein"),
        ("de", "Mietverträge", "Mietvertrag"),
        ("de", "Sofas", "Sofa"),
        ("de", "StGB", "StGB"),
        ("de", "schoen", "schön"),
        ("de", "steigt ein", "einsteigen"),
        ("de", "Erbbauberechtigten", "Erbbauberechtigter"),
    ],
)
def test_a_typed_term_is_cited_as_a_person_would_write_it(lang, typed, cited):
    assert blank_component(lang).evidence(typed, typed).lemmas == (cited, cited)


@pytest.mark.parametrize(
    ("lang", "term", "heads"),
    [
        ("en", "acute myeloid leukemia", ["myeloid leukemia", "leukemia"]),
        ("en", "loss of appetite", ["loss"]),
        ("en", "carpet", []),
        ("de", "Mietvertrag", ["Vertrag"]),
        ("de", "befristeter Mietvertrag", ["Mietvertrag", "Vertrag"]),
    ],
)
def test_heads(lang, term, heads):
    assert heads_of(term, installed_pack(lang)) == heads


def test_an_index_without_mended_lemmas_gets_no_mended_text(tmp_path, swap_pack):
    pack = installed_pack("de")
    swap_pack("de", lambda folder: (folder / "forms.bin").unlink())
    blank_component("de").collect(["Die Gabeln und Löffel."], fast=True, output=tmp_path)
    later = blank_component("de")
    later.classifier = later.classifier.blank(pack)
    later.collect(["Die Gabeln oder Löffel."], fast=True, output=tmp_path)
    assert Index.open(tmp_path).versions["forms"] == "none"
    assert later.evidence("Gabeln", "Löffel").count == 2


@given(st.lists(st.text("abä", max_size=4), min_size=1, max_size=6))
def test_a_key_does_not_depend_on_where_words_break(words):
    parts, rows = Hashed.of(words), np.arange(len(words))
    joined = parts.before(parts.value[-1:], rows, rows[:1], rows[-1:])
    assert joined == Hashed.of(["".join(words)]).value


@given(st.lists(st.text("aäßsfF-_", max_size=8) | st.sampled_from(["Maße", "Ma-ße"]), max_size=5))
def test_folding_many_words_equals_folding_each(words):
    forms = installed_pack("de").forms
    assert forms.fold_all(words) == list(map(forms.fold, words))


@given(
    st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9), min_size=1, max_size=4),
    st.lists(st.sampled_from("abc"), min_size=2, max_size=3),
)
def test_a_phrase_is_counted_as_a_plain_search_counts_it(sentences, phrase):
    relations = blank_component("nl")
    relations.collect([make_doc(relations.vocab, *(" ".join([*s, "d"]) for s in sentences))])
    expected = sum(s[n : n + len(phrase)] == phrase for s in sentences for n in range(len(s)))
    assert relations.evidence(" ".join(phrase), "d").count == expected


def test_a_lemma_keeps_the_capitals_that_the_corpus_usually_gives_it():
    relations = blank_component("en")
    words = ["PCBs", "PCB", "PCB", "HOT", "hot", "hot"]
    tags = {"lemmas": ["pcb"] * 3 + ["hot"] * 3, "pos": ["NOUN"] * 6}
    starts = [True] + [False] * 5
    relations.collect([Doc(relations.nlp.vocab, words, sent_starts=starts, **tags)])
    assert relations.classify("PCB", "HOT").lemmas == ("PCB", "hot")
    assert relations.classify("PCBs", "hot").lemmas == ("PCB", "hot")


def test_a_hyphenated_spelling_is_not_found_with_a_space(english):
    english.collect(["The stand-by or the spare is used.", "They stand by the spare."], fast=True)
    assert english.evidence("standby", "spare").count == 1


def test_a_phrase_with_a_possessive_inside_its_last_word_is_cited_as_typed():
    (found,) = resolve(Index("en"), installed_pack("en"), [("my cat's/dog", "pet", "NOUN")])
    assert found.x.lemma == "my cat's/dog"


def test_a_latin_ending_is_no_plural():
    relations = blank_component()
    relations.collect(["She has alopecia universalis.", "He has thrombitis obliterans."], fast=True)
    terms = "alopecia universalis", "thrombitis obliterans"
    assert relations.evidence(*terms).lemmas == terms
