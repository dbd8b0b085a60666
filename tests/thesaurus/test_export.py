import json
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import DCTERMS, SKOS

from spacy_paradigm.thesaurus.export.concepts import Thesaurus
from spacy_paradigm.thesaurus.export.links import LeftOut, Link, select
from spacy_paradigm.thesaurus.export.lucene import obstacle
from spacy_paradigm.thesaurus.export.skos import to_skos


@pytest.fixture
def export(paradigm):
    """Rows are written with semicolons between their cells."""

    def run(format, rows, *options, header="x;y;label", code=0):
        text = "\n".join([header, *rows]).replace(";", "\t")
        return paradigm("export", "-", "--format", format, *options, stdin=text, code=code)

    return run


def test_solr_has_terms_as_written_and_never_chains_them(export):
    rows = ["max_size;size limit;synonym;;size limits", "size limit;#1,2=>3\\;synonym;;"]
    result = export("solr", rows, header="x;y;label;x_variants;y_variants")
    odd = r"\#1\,2\=\>3\\"
    assert result.stdout.splitlines() == [
        f"{odd} => {odd}, size limit, size limits",
        "max_size => max_size, size limit, size limits",
        f"size limit => size limit, size limits, max_size, {odd}",
        f"size limits => size limits, size limit, max_size, {odd}",
    ]


def test_the_variants_of_a_term_that_was_typed_over_are_not_used(export):
    rows = [
        "sofa;couch;synonym;chair;couch;chairs;couches",
        "data;facts;synonym;datum;facts;datum;",
    ]
    result = export("solr", rows, header="x;y;label;x_lemma;y_lemma;x_variants;y_variants")
    assert "sofa => sofa, couch, couches\n" in result.stdout and "chair" not in result.stdout
    assert "facts => facts, data, datum\n" in result.stdout


@pytest.mark.parametrize(
    ("term", "refusing"),
    [
        *(
            (term, "standard english german")
            for term in ("%", "_", "½", "፪", "〆", "C++", "x" * 300)
        ),
        *((term, "english") for term in ("point of view", "IT", "it's", "end-to-end", "type A")),
        *((term, "german") for term in ("Kauf auf Probe", "war", "Für-Wort")),
        *((term, "") for term in ("max_of", "U.S.A.", "driver's seat", "Straße", "日本", "3")),
    ],
)
def test_terms_that_an_analyser_would_break(term, refusing):
    names = "standard", "english", "german"
    assert [name for name in names if obstacle(term, [name])] == refusing.split()


def test_solr_counts_what_it_leaves_out(export):
    rows = ["sofa;couch;synonym", "percent;%;synonym", "point of view;stance;synonym"]
    rows += ["dog;animal;hypernym", "hot;cold;antonym", "ring;gold;made of"]
    result = export("solr", rows)
    assert result.stdout == "couch => couch, sofa\nsofa => sofa, couch\n"
    assert "Exported 1 of 6" in result.stderr and result.stderr.count("Left out 1 row ") == 5
    assert "labelled 'made of': ring / gold" in result.stderr
    assert (
        "stance => stance, point of view" in export("solr", rows, "--analyzer", "standard").stdout
    )


def test_narrower_adds_only_what_a_search_gains_by(export):
    rows = ["wine;merlot;hyponym;", "red wine;wine;hypernym;", "Rotwein;Wein;hypernym;"]
    rows += ["wine;thing;hypernym;", "pear;fruit;hypernym;x"]
    rows += [f"kind{number};fruit;hypernym;" for number in range(30)]
    assert export("solr", rows, "--narrower", header="x;y;label;checked").stdout.splitlines() == [
        "fruit => fruit, pear",
        "Wein => Wein, Rotwein",
        "wine => wine, merlot",
    ]


def test_a_checked_row_is_certain_and_overrules_a_guess(export):
    rows = ["sofa;couch;synonym;0.2;x", "heap;stack;synonym;1;", "stack;heap;unrelated;0.7;x"]
    rows += ["car;auto;synonym;0.95;", "cup;mug;synonym;0.7;"]

    def words(*options):
        result = export("solr", rows, *options, header="x;y;label;score;checked")
        return [line.split()[0] for line in result.stdout.splitlines()]

    assert words() == ["auto", "car", "couch", "sofa"] and words("--checked") == ["couch", "sofa"]


def labels_of(graph, concept):
    found = graph.objects(concept, SKOS.prefLabel | SKOS.altLabel)
    return sorted(map(str, found))


def test_skos_has_concepts_with_examples_under_a_titled_scheme(export):
    rows = [
        "CPU;central processing unit;synonym;abbreviation;The CPU (central processing unit) ran.",
        "CPU;processor;synonym;;",
        "processor;chip;hypernym;;",
        "computer;chip;meronym;;",
        "chip;silicon;made of;;",
        "bank;shore;synonym;;",
        "bank;lender;synonym;;",
    ]
    options = "--lang", "en", "--title", "Parts"
    result = export("skos", rows, *options, header="x;y;label;reason;sentence")
    graph = rdflib.Graph().parse(data=result.stdout, format="turtle")
    ((cpu, chip),) = graph.subject_objects(SKOS.broader)
    assert labels_of(graph, cpu) == ["CPU", "central processing unit", "processor"]
    assert str(graph.value(cpu, SKOS.prefLabel)) != "CPU"
    assert "ran" in graph.value(cpu, SKOS.example)
    assert labels_of(graph, graph.value(chip, DCTERMS.isPartOf)) == ["computer"]
    own = rdflib.URIRef("urn:thesaurus:relation/made%20of")
    assert labels_of(graph, graph.value(chip, own)) == ["silicon"]
    near = sorted(labels_of(graph, concept) for concept in graph.subjects(SKOS.closeMatch))
    assert near == [["bank", "shore"], ["lender"]]
    scheme = graph.value(cpu, SKOS.inScheme)
    assert graph.value(scheme, DCTERMS.title) == rdflib.Literal("Parts", lang="en")
    assert len(set(graph.objects(scheme, SKOS.hasTopConcept)) - {cpu}) == 5


def test_skos_drops_the_weakest_link_of_a_cycle_and_says_so(export):
    rows = ["c;a;hypernym;0.91", "a;b;hypernym;1", "b;c;hypernym;1", "a;c;cohyponym;0.9"]
    rows += ["d;a;hypernym;1", "d;c;antonym;1"]
    report = export("skos", rows, header="x;y;label;score").stderr
    assert "close a cycle: c / a" in report and "one above it: d / c" in report
    assert "Exported 3 of 6" in report


WORDS = st.sampled_from(["a", "A", "bb", "c c", "d", "eee", "f"])
LINKS = st.builds(
    Link,
    WORDS,
    WORDS,
    st.sampled_from(["synonym", "hypernym"] * 3 + ["antonym", "cohyponym", "holonym", "unrelated"]),
    st.sampled_from([None, "NOUN", "VERB"]),
    reason=st.sampled_from(["", "", "abbreviation"]),
    x_variants=st.tuples(WORDS),
)


@settings(max_examples=150)
@given(st.lists(LINKS, max_size=14))
def test_skos_keeps_its_integrity_conditions(rows):
    links = select(rows, 0, LeftOut())
    graph = rdflib.Graph().parse(data=to_skos(Thesaurus(links, LeftOut()), "T"), format="turtle")
    concepts = set(graph.subjects(rdflib.RDF.type, SKOS.Concept))
    labels = [label.lower() for concept in concepts for label in labels_of(graph, concept)]
    terms = {key for link in links if link.label != "unrelated" for key in link.key}
    assert sorted(labels) == sorted(terms)
    assert not terms & {label.lower() for label in graph.objects(None, SKOS.hiddenLabel)}
    synonyms = {frozenset(link.key) for link in links if link.label == "synonym"}
    for concept in concepts:
        above = set(graph.objects(concept, SKOS.broader * "+"))
        assert concept not in above and not above & set(graph.objects(concept, SKOS.related))
        assert ((concept, SKOS.topConceptOf, None) in graph) == (not above)
        assert len(list(graph.objects(concept, SKOS.prefLabel))) == 1
        if not any(link.reason for link in links):
            pairs = combinations(map(str.lower, labels_of(graph, concept)), 2)
            assert set(map(frozenset, pairs)) <= synonyms


def test_tbx_has_an_entry_for_each_concept(export):
    rows = ["Kfz;Kraftfahrzeug;synonym;NOUN;abbreviation;Ein Kfz <b> & \ufffe;a.txt:3"]
    rows += ["Kraftfahrzeug;Fahrzeug;hypernym;NOUN;;;"]
    result = export("tbx", rows, "--lang", "de", header="x;y;label;pos;reason;sentence;source")
    root = ElementTree.fromstring(result.stdout)
    general, specific = root.findall("text/body/termEntry")
    assert [term.text for term in specific.iter("term")] == ["Kraftfahrzeug", "Kfz"]
    assert list(specific.find("langSet").attrib.values()) == ["de"]
    assert specific.find("ref").get("target") == general.get("id")
    short = specific.findall("langSet/tig")[1]
    notes = [note.text for note in short.findall("termNote")]
    assert notes == ["noun", "admittedTerm-admn-sts", "abbreviation"]
    assert [part.text for part in short.find("descripGrp")] == ["Ein Kfz <b> & \ufffd", "a.txt:3"]
    assert "at least one entry" in export("tbx", [], code=1).stderr


def test_the_page_stands_alone_and_keeps_text_as_text(export):
    markup = "</script><!--<b>$data"
    rows = [f"{markup};dog;hypernym;{markup} barks ¶ A dog.;a:1 ¶ b:2", "dog;cat;unrelated;;"]
    result = export("html", rows, "--title", markup, header="x;y;label;sentence;source")
    page = result.stdout
    assert "<b>" not in page and page.count("</script>") == 2
    assert not re.search(r"https?:|src=|<link", page) and "Exported 1 of 2" in result.stderr
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert [term[0] for term in data["terms"]] == [markup, "dog"] and data["broader"] == [[1], []]
    assert data["links"][0][-1] == [[f"{markup} barks", "a:1"], ["A dog.", "b:2"]]
