"""Make and load the whole pipelines that the commands work with."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..corpus.index import Index
from ..corpus.tag.model import DEFAULT_MODELS
from ..errors import ParadigmError
from ..util.installed import is_installed
from .component import ParadigmRelations
from .extensions import EXTENSION
from .saving import STATE_FILE

# What `train` keeps of its tagger's metadata. The rest describes that pipeline, not this one.
_INHERITED = ("lang", "spacy_version", "spacy_git_version", "sources", "license", "requirements")


def read_config(path: Path | None) -> dict[str, Any]:
    """The component's settings in a config file, or in the shipped config of that name."""
    if path is None:
        return {}
    if not path.is_file():
        shipped = _shipped_configs()
        name = str(path).removesuffix(".cfg")
        if name not in shipped:
            raise ParadigmError(
                f"The config {path} does not exist. Name a file, or one of {', '.join(shipped)}."
            )
        path = shipped[name]
    components = spacy.util.load_config(path, interpolate=True).get("components", {})
    for block in components.values():
        if block.get("factory") == EXTENSION:
            return {key: value for key, value in block.items() if key != "factory"}
    raise ParadigmError(f"{path} has no component with the factory '{EXTENSION}'.")


def _shipped_configs() -> dict[str, Path]:
    """A wheel has them in the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.cfg"))}


def new_pipeline(
    index: Path | None, lang: str | None, config: Path | None, *, embed: bool = False
) -> tuple[Language, ParadigmRelations]:
    """The pipeline that tagged the index, or else the language's usual one, with the component."""
    if index is None and lang is None:
        raise ParadigmError("Name a corpus with --index, or train without one with --lang.")
    opened = Index.open(index, verify=False) if index else Index(str(lang))
    lang = lang or opened.lang
    names = [opened.tagger, DEFAULT_MODELS.get(lang, "")]
    name = next((name for name in names if name and is_installed(name)), None)
    nlp = spacy.load(name, exclude=[EXTENSION]) if name else _blank(lang)
    relations = _add_component(nlp, read_config(config))
    _rename(nlp)
    if index:
        relations.attach(index, embed=embed)
    return nlp, relations


def _rename(nlp: Language) -> None:
    meta = nlp.meta
    tagger = meta.get("tagger", {"name": meta["name"], "version": meta["version"]})
    nlp.meta = {key: meta[key] for key in _INHERITED if key in meta} | {
        "name": "paradigm",
        "version": "0.1.0",
        "description": "Tells how two words are related, with spacy-paradigm.",
        "tagger": tagger,
    }


def load_relations(
    pipeline: Path | None, lang: str | None, index: Path | None
) -> ParadigmRelations:
    """The component of a saved pipeline, or the starter model, without loading any tagger."""
    if pipeline is None:
        if lang is None and index is None:
            raise ParadigmError("Name a model: --pipeline DIR, or --lang en|de for the starter.")
        relations = _add_component(_blank(lang or Index.open(index or "", verify=False).lang), {})
    else:
        folder = pipeline
        if not pipeline.exists() and spacy.util.is_package(str(pipeline)):
            package = spacy.util.get_package_path(str(pipeline))
            folder = next(package.glob("*/config.cfg"), package / "config.cfg").parent
        states = sorted(folder.glob(f"*/{STATE_FILE}"))
        if not (folder / "config.cfg").is_file() or not states:
            raise ParadigmError(f"{pipeline} is not a saved pipeline with '{EXTENSION}'.")
        config = read_config(folder / "config.cfg")
        saved_lang = spacy.util.load_config(folder / "config.cfg")["nlp"]["lang"]
        if lang not in (None, saved_lang):
            raise ParadigmError(f"{pipeline} is for '{saved_lang}', not '{lang}'.")
        relations = _add_component(_blank(saved_lang), config)
        relations.from_disk(states[0].parent, exclude=["index"] if index else [])
    if index is not None:
        relations.attach(index)
    return relations


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError:
        raise ParadigmError(f"spaCy has no language '{lang}'.") from None


def _add_component(nlp: Language, config: dict[str, Any]) -> ParadigmRelations:
    relations = nlp.add_pipe(EXTENSION, config=config)
    assert isinstance(relations, ParadigmRelations)
    return relations
