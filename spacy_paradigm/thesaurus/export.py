"""Write classified pairs as SKOS, or as a synonym file for Solr and Elasticsearch."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from ..errors import ParadigmError, require
from ..pairs.files import read_records
from ..pairs.pair import Pair, check_labels

MIN_SCORE = 0.9
BASE = "urn:thesaurus:"


def read_classified(path: Path, min_score: float, encoding: str = "utf-8") -> list[Pair]:
    """The confident rows, with the more general word second. A row without a score is certain."""
    records = read_records(path, encoding)
    labelled = [record.pair(labelled=True) for record in records]
    scores = [record.number("score", 1) for record in records]
    for record, score in zip(records, scores, strict=True):
        if score > 1:
            raise ParadigmError(f"{record.where}: the score {score:g} is above 1.")
    pairs = zip(check_labels(labelled, [record.where for record in records]), scores, strict=True)
    kept = [pair for pair, score in pairs if score >= min_score and pair.key[0] != pair.key[1]]
    return [pair.swapped() if pair.label == "hyponym" else pair for pair in kept]


def to_solr(pairs: Iterable[Pair]) -> str:
    """One explicit mapping for each word, so that synonyms of synonyms are never merged."""
    expansions: dict[str, dict[str, None]] = defaultdict(dict)
    for x, y, label, *_ in pairs:
        if label in ("synonym", "hypernym"):
            expansions[y][x] = None
        if label == "synonym":
            expansions[x][y] = None
    return "".join(
        f"{_escape(word)} => {', '.join(map(_escape, [word, *others]))}\n"
        for word, others in sorted(expansions.items())
    )


def _escape(term: str) -> str:
    return re.sub(r"[\\,=>#]", r"\\\g<0>", term)


def to_skos(pairs: Iterable[Pair], lang: str | None = None, base: str = BASE) -> str:
    """Turtle, with one concept for each term. closeMatch, unlike exactMatch, is not transitive."""
    if not re.fullmatch(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*", base):
        raise ParadigmError(f"'{base}' is not the start of a URI.")
    if lang and not re.fullmatch(r"[A-Za-z]+(-[A-Za-z0-9]+)*", lang):
        raise ParadigmError(f"'{lang}' is not a language tag.")
    rdflib = require("rdflib", "skos")
    graph, skos = rdflib.Graph(), rdflib.SKOS
    scheme, antonym = rdflib.URIRef(f"{base}scheme"), rdflib.URIRef(f"{base}antonym")
    graph.add((scheme, rdflib.RDF.type, skos.ConceptScheme))
    graph.add((antonym, rdflib.RDFS.subPropertyOf, skos.related))
    links = {"synonym": (skos.closeMatch,) * 2, "hypernym": (skos.broader, skos.narrower)}
    links |= {"antonym": (antonym,) * 2, "cohyponym": (skos.related,) * 2}
    for x, y, label, *_ in pairs:
        if label in links:
            for word, other, link in zip((x, y), (y, x), links[label], strict=True):
                node, target = (rdflib.URIRef(f"{base}term/{quote(w, '')}") for w in (word, other))
                graph.add((node, rdflib.RDF.type, skos.Concept))
                graph.add((node, skos.inScheme, scheme))
                graph.add((node, skos.prefLabel, rdflib.Literal(word, lang=lang)))
                graph.add((node, link, target))
                if label == "synonym":
                    graph.add((node, skos.altLabel, rdflib.Literal(other, lang=lang)))
    return graph.serialize(format="turtle")
