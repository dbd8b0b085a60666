import pytest

from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.pipeline.registry import make_model
from tests.helpers import blank_component

STATTFINDEN = "Am Tag findet ein Fest statt, in der Nacht nicht."


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize(
    ("text", "markers"),
    [
        (STATTFINDEN, []),
        ("Es fand am Tag statt und in der Nacht.", ["und"]),
        ("Er wählt den Tag statt der Nacht.", ["statt"]),
        ("Das Fest findet am Tag statt der Nacht statt.", ["statt"]),
        ("Am Tag begann ihre Ehe mit einer Nacht.", []),
        ("Er kam am Tag, ehe die Nacht begann.", ["ehe"]),
        ("Der Tag hat konkrete Folgen für die Nacht.", []),
        ("Er mag keinen Tag, zum Beispiel die Nacht.", ["beispiel"]),
        ("Er mag keinen Tag, z. B. die Nacht.", ["z.b."]),
    ],
)
def test_a_word_that_is_only_spelled_like_a_marker_is_none(german, fast, text, markers):
    german.collect([text], fast=fast)
    evidence = german.evidence("Tag", "Nacht")
    assert evidence.count == 1
    assert list(evidence.markers) == [f"X {marker} Y" for marker in markers]


def test_saved_models_of_version_1_keep_their_counts():
    relations = blank_component("de")
    relations.collect([STATTFINDEN], fast=True)
    batch = relations.classifier.batch([Pair("Tag", "Nacht")])
    old, new = (make_model({"@misc": f"spacy_paradigm.MarkerCounts.v{n}"}) for n in (1, 2))
    assert (list(old(batch).names), list(new(batch).names)) == (["X statt Y"], [])


def test_an_own_list_keeps_its_capitals_when_saved():
    relations = blank_component("de")
    relations.collect(["Der Tag ist das Gegenteil der Nacht."], fast=True)
    relations.use(markers={"Gegenteil": "contrast"})
    loaded = blank_component("de").from_bytes(relations.to_bytes())
    assert loaded.evidence("Tag", "Nacht").markers == {"X gegenteil Y": 1}
