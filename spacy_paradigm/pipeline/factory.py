"""What spaCy imports for every pipeline that anyone loads, so all imports in it are deferred."""

from typing import Any

from spacy.language import Language

from . import registry  # noqa: F401


@Language.factory(
    "paradigm_relations",
    requires=["token.lemma", "token.pos", "token.is_sent_start"],
    assigns=["doc._.paradigm_relations", "span._.paradigm_relations", "token._.paradigm_relations"],
    default_config={"model": None, "annotate": True, "min_score": 0.9},
)
def make_paradigm_relations(
    nlp: Language, name: str, model: Any, annotate: bool, min_score: float
) -> Any:
    from .component import ParadigmRelations

    return ParadigmRelations(nlp, name, model=model, annotate=annotate, min_score=min_score)
