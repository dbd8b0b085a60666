"""The functions that a config can name. Imports are deferred, as in `factory`."""

from importlib import import_module
from typing import Any

from spacy.util import registry


def _load(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"spacy_paradigm.{module}"), name)


def _register_group(name: str, group: str) -> None:
    registry.misc.register(name, func=lambda: _load("features.catalog.GROUPS")[group]())


_register_group("spacy_paradigm.Association.v1", "association")
_register_group("spacy_paradigm.Frames.v1", "frames")
_register_group("spacy_paradigm.PatternPieces.v1", "patterns")
_register_group("spacy_paradigm.Distribution.v1", "distribution")
_register_group("spacy_paradigm.WordForm.v1", "form")
_register_group("spacy_paradigm.VectorSimilarity.v1", "vectors")
_register_group("spacy_paradigm.VectorKernel.v1", "kernel")
_register_group("spacy_paradigm.TrainingNeighbours.v1", "neighbours")
_register_group("spacy_paradigm.LexiconPaths.v1", "lexicon")
_register_group("spacy_paradigm.LexiconNetwork.v1", "lexicon_network")
_register_group("spacy_paradigm.LexiconKernel.v1", "lexicon_kernel")
_register_group("spacy_paradigm.LexiconPatterns.v1", "lexicon_patterns")
_register_group("spacy_paradigm.TermForm.v1", "term_form")
_register_group("spacy_paradigm.TermParts.v1", "term_parts")
_register_group("spacy_paradigm.TermNetwork.v1", "term_network")
_register_group("spacy_paradigm.GlossaryStatements.v1", "glossary")
_register_group("spacy_paradigm.TermEncoding.v1", "term_encoder")
_register_group("spacy_paradigm.EncoderKernel.v1", "encoder_kernel")


def make_model(block: dict[str, Any] | None) -> Any:
    """The untrained model that a config's `model` block describes, or the default one."""
    if block:
        return registry.resolve({"model": block})["model"]
    return _load("models.stacked.default_model")()


@registry.misc("spacy_paradigm.Stacked.v1")
def make_stacked(features: dict[str, Any], seed: int = 0, balance: float | None = None) -> Any:
    settings = {} if balance is None else {"balance": balance}
    return _load("models.stacked.Stacked")(features, seed=seed, **settings)


@registry.misc("spacy_paradigm.Encoder.v1")
def make_encoder(name: str | None = None, epochs: int = 4) -> Any:
    return _load("features.encoder.Encoder")(name, epochs=epochs)


@registry.misc("spacy_paradigm.PatternCounts.v1")
def make_pattern_counts(generalisation: str = "none") -> Any:
    return _load("features.counts.PatternCounts")(generalisation)


@registry.misc("spacy_paradigm.MarkerCounts.v1")
def make_marker_counts_with_homographs() -> Any:
    return _load("features.counts.MarkerCounts")(homographs=True)


@registry.misc("spacy_paradigm.MarkerCounts.v2")
def make_marker_counts() -> Any:
    return _load("features.counts.MarkerCounts")()


@registry.misc("spacy_paradigm.NearestCentroid.v1")
def make_nearest_centroid(
    features: Any,
    weighting: str = "log",
    distance: str = "cosine",
    normalize: bool = False,
    max_length: int | None = None,
    min_frequency: int = 1,
    drop_unreliable: float = 0.0,
) -> Any:
    return _load("models.centroid.NearestCentroid")(
        features,
        weighting=weighting,
        distance=distance,
        normalize=normalize,
        max_length=max_length,
        min_frequency=min_frequency,
        drop_unreliable=drop_unreliable,
    )


@registry.misc("spacy_paradigm.Combined.v1")
def make_combined(patterns: Any, markers: Any, weight: float = 0.9) -> Any:
    return _load("models.centroid.Combined")(patterns, markers, weight)


@registry.misc("spacy_paradigm.Comparison.v1")
def make_comparison(features: Any, kind: str = "tree") -> Any:
    return _load("models.comparison.Comparison")(features, kind)
