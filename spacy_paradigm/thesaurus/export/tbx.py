"""TBX-Basic in the `martif` form of ISO 30042:2008, which translators' tools import."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...errors import ParadigmError
from ..draft import NOT_IN_XML
from .concepts import Concept, Thesaurus
from .synonyms import Term

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PARTS_OF_SPEECH = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
# What y is to x, and what x is to y.
_ROLES = {
    "synonym": ("near synonym", "near synonym"),
    "antonym": ("antonym", "antonym"),
    "cohyponym": ("coordinate concept", "coordinate concept"),
    "holonym": ("part of", "has part"),
}


def to_tbx(thesaurus: Thesaurus, title: str, lang: str) -> str:
    if not thesaurus.concepts:
        raise ParadigmError("No row is left to export, and a TBX file needs at least one entry.")
    root = Element("martif", {"type": "TBX-Basic", _LANG: lang})
    header = SubElement(root, "martifHeader")
    description = SubElement(header, "fileDesc")
    _add(SubElement(description, "titleStmt"), "title", title)
    _add(SubElement(description, "sourceDesc"), "p", "Exported by spacy_paradigm")
    _add(SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body = SubElement(SubElement(root, "text"), "body")
    ids = {concept: f"c{number}" for number, concept in enumerate(thesaurus.concepts, 1)}
    references = _references(thesaurus)
    for concept in thesaurus.concepts:
        entry = SubElement(body, "termEntry", id=ids[concept])
        # TBX-Basic has one kind of link between entries, so its text names the relation.
        for role, other in references[concept]:
            _add(entry, "ref", f"{role}: {other.name}", type="crossReference", target=ids[other])
        section = SubElement(entry, "langSet", {_LANG: lang})
        for term in concept.terms:
            _add_term(SubElement(section, "tig"), term, preferred=term is concept.terms[0])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _references(thesaurus: Thesaurus) -> dict[Concept, dict[tuple[str, Concept], None]]:
    found: dict[Concept, dict[tuple[str, Concept], None]] = defaultdict(dict)
    for concept in thesaurus.concepts:
        for parent in concept.broader:
            found[concept]["broader concept", parent] = None
            found[parent]["narrower concept", concept] = None
        for label, other in concept.links:
            forward, back = _ROLES.get(label, (label, None))
            found[concept][forward, other] = None
            if back:
                found[other][back, concept] = None
    return found


def _add_term(group: Element, term: Term, *, preferred: bool) -> None:
    _add(group, "term", term.text)
    _add(group, "termNote", _PARTS_OF_SPEECH.get(term.pos or "", "other"), type="partOfSpeech")
    status = "preferredTerm-admn-sts" if preferred else "admittedTerm-admn-sts"
    _add(group, "termNote", status, type="administrativeStatus")
    if term.is_abbreviation:
        _add(group, "termNote", "abbreviation", type="termType")
    for text, source in term.examples.items():
        context = SubElement(group, "descripGrp")
        _add(context, "descrip", text, type="context")
        if source:
            _add(context, "admin", source, type="source")


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = NOT_IN_XML.sub("\ufffd", text)
