"""The functions that a config can name. Imports are deferred, as in `factory`."""

from importlib import import_module
from typing import Any

from spacy.util import registry

# The default model's feature groups, by their usual names in a config.
GROUPS = {
    "association": "association.Association",
    "frames": "frames.Frames",
    "patterns": "pieces.PatternPieces",
    "distribution": "distribution.Distribution",
    "form": "form.WordForm",
    "vectors": "vectors.VectorSimilarity",
    "kernel": "vectors.VectorKernel",
    "neighbours": "neighbours.TrainingNeighbours",
    "lexicon": "lexicon.LexiconPaths",
    "lexicon_network": "vectors.LexiconNetwork",
    "lexicon_kernel": "vectors.LexiconKernel",
    "lexicon_patterns": "pieces.LexiconPatterns",
}


def _load(path: str) -> Any:
    module, name = path.rsplit(".", 1)
    return getattr(import_module(f"spacy_paradigm.{module}"), name)


def make_group(name: str) -> Any:
    return _load(f"features.{GROUPS[name]}")()


def _register_group(name: str) -> None:
    @registry.misc(f"spacy_paradigm.{GROUPS[name].split('.')[1]}.v1")
    def make() -> Any:
        return make_group(name)


for _name in GROUPS:
    _register_group(_name)


def make_model(block: dict[str, Any] | None) -> Any:
    """The untrained model that a config's `model` block describes, or the default one."""
    if block:
        return registry.resolve({"model": block})["model"]
    return make_stacked({name: make_group(name) for name in GROUPS})


@registry.misc("spacy_paradigm.Stacked.v1")
def make_stacked(features: dict[str, Any], seed: int = 0, balance: float = 0.85) -> Any:
    return _load("models.stacked.Stacked")(features, seed=seed, balance=balance)


@registry.misc("spacy_paradigm.Encoder.v1")
def make_encoder(name: str | None = None, epochs: int = 4) -> Any:
    return _load("features.encoder.Encoder")(name, epochs=epochs)


@registry.misc("spacy_paradigm.PatternCounts.v1")
def make_pattern_counts(generalisation: str = "none") -> Any:
    return _load("features.counts.PatternCounts")(generalisation)


@registry.misc("spacy_paradigm.MarkerCounts.v1")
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
