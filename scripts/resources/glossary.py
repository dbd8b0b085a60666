"""Compile the model-labelled term lists into a pack's glossary."""

from collections.abc import Iterable

from spacy_paradigm.lang.glossary import Glossary

from ..term_lists import Statement


def build_glossary(statements: Iterable[Statement]) -> Glossary:
    listed = ((s.label, s.pos, [s.concept, *s.others]) for s in statements)
    return Glossary.of(listed, origins=["model-labelled"])
