"""A term's variants are whole ways to write it, since a synonym file maps each of them."""

import pytest

from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.terms.variants import is_variant
from spacy_paradigm.thesaurus.draft import DraftRow, with_variants
from tests.helpers import blank_component


@pytest.mark.parametrize(
    ("lang", "text", "term", "variants"),
    [
        ("en", "Serve red or white wine. We like red wines.", "red wine", ["red wines"]),
        ("en", "Use wifi. Use Wi-Fi.", "wi-fi", ["wifi"]),
        ("de", "Die Ein- und Ausfuhr ist frei. Die Einfuhren steigen.", "Einfuhr", ["Einfuhren"]),
        ("de", "Er macht die Tür auf. Er hat sie aufgemacht.", "aufmachen", ["aufgemacht"]),
        (
            "de",
            "Das gilt für natürliche und juristische Personen. Er hilft natürlichen Personen.",
            "natürliche Person",
            ["natürlichen Personen"],
        ),
    ],
)
def test_a_drafts_variants_hold_no_piece_of_a_term(lang, text, term, variants):
    relations = blank_component(lang)
    relations.collect([text], fast=True)
    row = DraftRow(relations.classify(term, term), "", [])
    assert with_variants(relations.classifier, [row])[0].x_variants == variants


def test_a_separated_verb_is_counted_but_is_no_variant(german):
    german.collect(["Er macht die Tür auf.", "Sie hat das Fenster aufgemacht."])
    (term,) = (term for term in german.terms() if term.text == "aufmachen")
    assert (term.count, term.variants) == (2, ("aufgemacht",))


@pytest.mark.parametrize(("form", "verb"), [("biss", "beißen"), ("geangelt", "angeln")])
def test_a_verb_may_begin_like_a_particle(form, verb):
    assert is_variant(form, verb, "VERB", installed_pack("de"))


def test_a_closed_compound_may_drop_its_adjectives_ending():
    assert is_variant("Fremdsprache", "fremde Sprache", "NOUN", installed_pack("de"))
