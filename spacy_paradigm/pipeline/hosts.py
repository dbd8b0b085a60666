"""The pipeline that holds the component."""

import inspect
from importlib import metadata

from spacy.language import Language

DISTRIBUTION = "spacy-paradigm"


def sourcing_pipeline() -> Language | None:
    """The pipeline whose `add_pipe(source=...)` is under way, if any.

    spaCy tells a sourced component nothing but its new name, so only the call stack shows this.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code is not Language.create_pipe_from_source.__code__:
        frame = frame.f_back
    return frame.f_locals["self"] if frame else None


def require_plugin(nlp: Language) -> None:
    """`spacy package` reads this, and cannot tell by itself where an entry point comes from."""
    others = [r for r in nlp.meta.get("requirements", []) if not r.startswith(DISTRIBUTION)]
    nlp.meta["requirements"] = [*others, f"{DISTRIBUTION}>={metadata.version(DISTRIBUTION)}"]
