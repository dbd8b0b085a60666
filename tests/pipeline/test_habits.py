import pickle
import re

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_paradigm.errors import ParadigmError
from tests.helpers import SECRET, blank_component, labelled_corpus

SOUP = "The soup was hot, not cold."


def test_a_token_counts_with_its_lemma_and_class(english):
    verbs = english.nlp("She leaves before he arrives.")
    nouns = english.nlp("The flies and the roots are dry.")
    found = english.classify(verbs[1], verbs[4])
    assert (found.x, found.y, found.pos) == ("leave", "arrive", "VERB")
    assert english.classify(nouns[1], nouns[3:5]) == english.classify("fly", "root", pos="NOUN")
    assert english.classify(verbs[1], "stay").pos == "VERB"
    assert english.classify(verbs[1], "stay", pos="NOUN").pos == "NOUN"
    assert english.related(verbs[1], "antonym") == english.related("leave", "antonym", pos="VERB")


def test_a_span_is_one_term(english):
    doc = english.nlp("They gave up the operating systems.")
    assert english.classify(doc[3:6], "software").x == "operating system"
    assert english.classify(doc[1:3], "quit").x == "give up"
    english.fit([(doc[3:6], "banana", "synonym")], from_starter=True)
    assert english.classify("operating system", "banana").label == "synonym"
    with pytest.raises(ParadigmError, match="Expected a word"):
        english.classify(doc[1:1], "quit")


def test_german_tokens_have_their_mended_lemmas(german):
    doc = german.nlp("Er macht die Tür auf. Wir sprechen mit den juristischen Personen.")
    assert german.classify(doc[1], "schließen").x == "aufmachen"
    assert german.classify(doc[9:12], "Verein").x == "juristische Person"


def test_an_untagged_token_is_read_as_typed():
    relations = blank_component()
    doc = relations.nlp.make_doc("hot cold")
    assert relations.classify(doc[0], doc[1:]) == relations.classify("hot", "cold")


def test_tokens_and_spans_have_their_own_relations_even_after_merging(english):
    doc = english.nlp(f"We went to New York. {SOUP}")
    (found,) = doc._.paradigm_relations
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert [token.text for token in doc if token._.paradigm_relations == [found]] == ["hot", "cold"]
    assert [sentence._.paradigm_relations for sentence in doc.sents] == [[], [found]]
    assert doc.char_span(*found["y_chars"]).text == "cold"
    assert english.nlp.make_doc(SOUP)[3]._.paradigm_relations is None


def test_displacy_draws_whole_terms():
    relations = blank_component()
    doc = relations.nlp.make_doc("kitchen <b>tools like air fryers")
    doc._.paradigm_relations = [{"x_chars": [0, 16], "y_chars": [22, 32], "label": "hyponym"}]
    picture = relations.render(doc, jupyter=False)
    words = re.findall(r'class="displacy-word"[^>]*>([^<]*)', picture)
    assert words == ["kitchen &lt;b&gt;tools", "like", "air fryers"]
    assert ">hypernym<" in picture


def test_the_error_handler_gets_only_the_doc_that_fails():
    relations, foreign = blank_component(), spacy.blank("de")("Die Suppe")
    with pytest.raises(ParadigmError, match="a Doc in 'de'"):
        list(relations.nlp.pipe([SOUP, foreign]))
    failed = []
    relations.nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, docs)))
    docs = relations.nlp.pipe([SOUP, foreign, SOUP])
    assert [len(doc._.paradigm_relations) for doc in docs] == [1, 1]
    assert relations.nlp(foreign) is foreign
    assert failed == [("paradigm_relations", [foreign])] * 2


def test_labels_are_those_of_the_model_that_answers():
    relations = blank_component()
    assert set(relations.labels) == set(relations.classify("hot", "cold").scores)
    assert relations.nlp.pipe_labels["paradigm_relations"] == list(relations.labels)
    assert blank_component(config="patterns").labels == blank_component("fr").labels == ()
    assert pickle.loads(pickle.dumps(relations)).name == "paradigm_relations"


def test_the_model_can_be_excluded():
    relations = blank_component()
    relations.collect([SOUP], fast=True)
    relations.fit([("hot", "cold", "synonym")], from_starter=True)
    for loaded in (
        blank_component().from_bytes(relations.to_bytes(exclude=["model"])),
        blank_component().from_bytes(relations.to_bytes(), exclude=["model"]),
    ):
        found = loaded.classify("hot", "cold")
        assert (found.label, found.count) == ("antonym", 1)


def test_a_sourced_component_belongs_to_its_new_pipeline():
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "parser"])
    relations = nlp.add_pipe("ours", source=_named("ours"))
    relations.collect([f"{SECRET} ate. {SOUP}"])
    assert relations.index.tagger == "en_core_web_sm"
    assert relations.evidence("hot", "cold").count == 1
    assert SECRET.encode() not in nlp.to_bytes(exclude=["index"])
    with pytest.raises(ParadigmError, match="is for 'en'"):
        spacy.blank("de").add_pipe("ours", source=_named("ours"))


def _named(name):
    nlp = spacy.blank("en")
    nlp.add_pipe("paradigm_relations", name=name)
    return nlp


def test_spacy_trains_a_pipeline_without_lemmas(tmp_path):
    nlp = spacy.blank("en")
    docs = list(nlp.pipe(labelled_corpus()[0].splitlines()[:4]))
    for number, doc in enumerate(docs):
        doc.cats = {"odd": number % 2, "even": 1 - number % 2}
    DocBin(docs=docs).to_disk(tmp_path / "docs.spacy")
    nlp.add_pipe("textcat")
    nlp.add_pipe("paradigm_relations")
    nlp.config.to_disk(tmp_path / "config.cfg")
    overrides = dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "docs.spacy"))
    overrides |= {"training.max_steps": 2, "training.eval_frequency": 1}
    train(tmp_path / "config.cfg", tmp_path, overrides=overrides)
    doc = spacy.load(tmp_path / "model-last")(SOUP)
    assert [relation["label"] for relation in doc._.paradigm_relations] == ["antonym"]
    assert not doc.has_annotation("LEMMA")
