import pytest

from scripts.resources.glossary import build_glossary
from scripts.term_lists import grandparents, parse
from spacy_paradigm.pairs.pair import INVERSE

STATEMENTS = list(
    parse(
        """# cars
        vehicle|conveyance > car|automobile; lorry
        car > SUV; estate car
        car : wheel; engine
        car ~ road; carpet
        ## ADJ
        fast|quick <> slow
        """,
        "test",
    )
)


def test_the_glossary_holds_just_what_the_lists_state():
    glossary = build_glossary(STATEMENTS)
    stated = {row for statement in STATEMENTS for row in statement.rows()}
    stated |= {(y, x, INVERSE.get(label, label)) for x, y, label in stated}
    terms = glossary.terms
    found = {(x, y, label) for x in terms for y in terms for label in glossary.labels(x, y)}
    assert {row for row in found if row[0] != row[1]} == stated
    assert {(x, *other) for x in terms for other in glossary.neighbours(x)} == found


@pytest.mark.parametrize(
    ("x", "y", "labels"),
    [
        ("Estate-Car", "car", ["hypernym"]),
        ("wheel", "car", ["holonym"]),
        ("quick", "slow", ["antonym"]),
        ("road", "carpet", []),
    ],
)
def test_labels(x, y, labels):
    assert build_glossary(STATEMENTS).labels(x, y) == labels


def test_word_classes_and_grandparents():
    assert not list(build_glossary(STATEMENTS).neighbours("fast", "NOUN"))
    assert ("conveyance", "SUV", "hyponym") in set(grandparents(STATEMENTS))


@pytest.mark.parametrize("label", ["synonym", "antonym", "hypernym", "hyponym", "holonym"])
def test_a_step_reaches_the_neighbours_with_its_label(label):
    glossary = build_glossary(STATEMENTS)
    terms = glossary.terms
    reach = glossary.step(glossary.start(terms), label)
    stated = {(x, y) for x in terms for y, found in glossary.neighbours(x) if found == label}
    assert sorted((terms[x], terms[y]) for x, y in zip(*reach[:2], strict=True)) == sorted(stated)


def test_an_entry_has_each_broader_term_as_a_parent():
    glossary = build_glossary(parse("SUV|4x4 < car; off-roader\nvan < car", "test"))
    assert glossary.labels("4x4", "car") == glossary.labels("SUV", "off-roader") == ["hypernym"]
    assert glossary.labels("SUV", "4x4") == ["synonym"] and not glossary.labels("car", "off-roader")


def test_an_empty_glossary_has_no_term_of_marks_alone():
    glossary = build_glossary([])
    assert "-" not in glossary and not len(glossary.step(glossary.start(["-"]), "synonym").node)
