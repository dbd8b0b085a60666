"""The feature groups by the names under which a model without a config saves them."""

from collections.abc import Callable, Iterable

from ..errors import ParadigmError
from .association import Association
from .distribution import Distribution
from .form import WordForm
from .frames import Frames
from .glossary import GlossaryStatements
from .group import FeatureGroup
from .lexicon import LexiconPaths
from .neighbours import TrainingNeighbours
from .pieces import LexiconPatterns, PatternPieces
from .term_encoder import EncoderKernel, TermEncoding
from .term_form import TermForm
from .term_network import TermNetwork
from .term_parts import TermParts
from .vectors import LexiconKernel, LexiconNetwork, VectorKernel, VectorSimilarity

# Saved models rely on these: a name keeps its meaning, and a changed group gets a new name.
GROUPS: dict[str, Callable[[], FeatureGroup]] = {
    "association": Association,
    "frames": Frames,
    "patterns": PatternPieces,
    "distribution": Distribution,
    "form": WordForm,
    "vectors": VectorSimilarity,
    "kernel": VectorKernel,
    "neighbours": TrainingNeighbours,
    "lexicon": LexiconPaths,
    "lexicon_network": LexiconNetwork,
    "lexicon_kernel": LexiconKernel,
    "lexicon_patterns": LexiconPatterns,
    "term_form": TermForm,
    "term_parts": TermParts,
    "term_network": TermNetwork,
    "glossary": GlossaryStatements,
    "term_encoder": TermEncoding,
    "encoder_kernel": EncoderKernel,
}
DEFAULT_GROUPS = (
    "association",
    "frames",
    "patterns",
    "lexicon_patterns",
    "form",
    "term_form",
    "term_parts",
    "vectors",
    "neighbours",
    "lexicon",
    "glossary",
    "lexicon_network",
    "term_network",
    "term_encoder",
    "encoder_kernel",
)


def make_groups(names: Iterable[str] = DEFAULT_GROUPS) -> dict[str, FeatureGroup]:
    names = list(names)
    if unknown := sorted(set(names) - GROUPS.keys()):
        raise ParadigmError(
            f"The model has the feature groups {unknown}, which this version lacks. "
            "Load it with the config that trained it, or upgrade spacy_paradigm."
        )
    return {name: GROUPS[name]() for name in names}
