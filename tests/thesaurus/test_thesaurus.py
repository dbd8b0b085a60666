import pytest

from spacy_paradigm.errors import ParadigmError
from tests.helpers import blank_component


def test_explain_marks_both_words_and_keeps_text_as_text(english):
    english.collect(["Is it hot or cold?", "It was hot or cold <script> \x1b[31m today."])
    explanation = english.explain("hot", "cold")
    assert explanation.patterns == {"X or Y": 2} and explanation.weights
    english.collect(["Too cold, too \x1bhot <script>"])
    explanation = english.explain("hot", "cold")
    assert "Too [cold], too [hot] <script>" in str(explanation)
    assert "<mark>hot</mark> &lt;script&gt;" in explanation._repr_html_()
    assert "unknown" in str(english.explain("xqzzy", "blorptang"))


def test_related_keeps_relations_apart_and_drops_copies():
    relations = blank_component()
    synonyms, antonyms = (relations.related("Cheap", label) for label in ("synonym", "antonym"))
    assert "inexpensive" in [p.y for p in synonyms] and "expensive" in [p.y for p in antonyms]
    assert not {"expensive", "cheap", "cheaper", "cheapest"} & {p.y.lower() for p in synonyms}
    assert [p.score for p in antonyms] == sorted((p.score for p in antonyms), reverse=True)
    assert "Tuesday" in [p.y for p in relations.related("monday", "cohyponym")]
    assert "travel" not in [p.y for p in relations.related("dog", "hypernym", 30)]
    assert relations.related("xqzzy") == []
    with pytest.raises(ParadigmError, match="no label 'rhyme'"):
        relations.related("cheap", "rhyme")
