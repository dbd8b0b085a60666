"""Make a lexicon of labelled pairs."""

from collections.abc import Iterable

from ..lang.lexicon import Lexicon, LexiconBuilder
from ..lang.normalize import spaced
from .pair import Pair


def lexicon_of(pairs: Iterable[Pair]) -> Lexicon:
    builder = LexiconBuilder()
    add_pairs(builder, pairs)
    return builder.build()


def add_pairs(builder: LexiconBuilder, pairs: Iterable[Pair]) -> None:
    """Add labelled pairs. Each word is its own concept, so that synonymy does not chain."""
    for pair in pairs:
        x, y, label, *_ = pair.swapped() if pair.label == "hyponym" else pair
        x, y = spaced(x), spaced(y)
        builder.origins.update(filter(None, pair.origin.split(",")))
        shared = ("pair", *sorted((x.lower(), y.lower())))
        if label == "synonym":
            builder.add_sense(x, shared)
            builder.add_sense(y, shared)
        elif label == "hypernym":
            builder.link("parents", builder.own_concept(x), builder.own_concept(y))
        elif label == "cohyponym":
            builder.link("parents", builder.own_concept(x), ("above", *shared))
            builder.link("parents", builder.own_concept(y), ("above", *shared))
        else:
            builder.link_words("antonyms" if label == "antonym" else "associated", x, y)
