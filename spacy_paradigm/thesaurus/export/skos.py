"""SKOS, in Turtle."""

import re
from itertools import islice
from typing import Any
from urllib.parse import quote

from ...errors import ParadigmError, require
from .concepts import Concept, Thesaurus
from .synonyms import MAX_EXAMPLES

BASE = "urn:thesaurus:"


def to_skos(thesaurus: Thesaurus, title: str, lang: str | None = None, base: str = BASE) -> str:
    if not re.fullmatch(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*", base):
        raise ParadigmError(f"'{base}' is not the start of a URI.")
    rdflib = require("rdflib", "skos")
    graph, skos, dcterms = rdflib.Graph(), rdflib.SKOS, rdflib.DCTERMS
    scheme, antonym = rdflib.URIRef(f"{base}scheme"), rdflib.URIRef(f"{base}antonym")

    def node(concept: Concept) -> Any:
        return rdflib.URIRef(f"{base}term/{quote(concept.name, '')}")

    def say(subject: Any, predicate: Any, *texts: str) -> None:
        for text in texts:
            graph.add((subject, predicate, rdflib.Literal(text, lang=lang)))

    graph.add((scheme, rdflib.RDF.type, skos.ConceptScheme))
    graph.add((antonym, rdflib.RDFS.subPropertyOf, skos.related))
    say(scheme, dcterms.title, title)
    say(scheme, skos.prefLabel, title)
    # The properties from x to y, each with the one that leads back. Few tools infer `related`.
    related = skos.related, skos.related
    properties = {
        "synonym": [(skos.closeMatch, skos.closeMatch)],
        "hypernym": [(skos.broader, skos.narrower)],
        "cohyponym": [related],
        "antonym": [(antonym, antonym), related],
        "holonym": [(dcterms.isPartOf, dcterms.hasPart), related],
    }
    for concept in thesaurus.concepts:
        subject, terms = node(concept), concept.terms
        graph.add((subject, rdflib.RDF.type, skos.Concept))
        graph.add((subject, skos.inScheme, scheme))
        say(subject, skos.prefLabel, concept.name)
        say(subject, skos.altLabel, *(term.text for term in terms[1:]))
        say(subject, skos.hiddenLabel, *(v for term in terms for v in term.variants.values()))
        examples = dict.fromkeys(text for term in terms for text in term.examples)
        say(subject, skos.example, *islice(examples, MAX_EXAMPLES))
        if not concept.broader:
            graph.add((subject, skos.topConceptOf, scheme))
            graph.add((scheme, skos.hasTopConcept, subject))
        for label, other in [*(("hypernym", up) for up in concept.broader), *concept.links]:
            for forward, back in properties.get(label, ()):
                graph.add((subject, forward, node(other)))
                graph.add((node(other), back, subject))
            if label not in properties:
                own = rdflib.URIRef(f"{base}relation/{quote(label, '')}")
                graph.add((own, rdflib.RDF.type, rdflib.RDF.Property))
                graph.add((own, rdflib.RDFS.label, rdflib.Literal(label)))
                graph.add((subject, own, node(other)))
    return graph.serialize(format="turtle")
