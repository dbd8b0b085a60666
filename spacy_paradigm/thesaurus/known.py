"""The pairs of a corpus's terms that the pack's lexicon and glossary list."""

from collections.abc import Iterator
from itertools import chain

from ..terms.term import Term
from .vocabulary import Vocabulary

# A weaker path through the lexicon leads by a rare sense.
MIN_WEIGHT = 0.3
MAX_PATHS = 8
_WANTED = ("synonym", "antonym", "hypernym", "holonym")


def known_pairs(vocabulary: Vocabulary) -> Iterator[tuple[Term, Term]]:
    for term, text in chain(_in_glossary(vocabulary), _in_lexicon(vocabulary)):
        other = vocabulary.lookup(text, term.pos)
        if other and other is not term and term.pos != "ADV":
            yield term, other


def _in_glossary(vocabulary: Vocabulary) -> Iterator[tuple[Term, str]]:
    for term in vocabulary.terms:
        listed = vocabulary.pack.glossary.neighbours(term.text, term.pos)
        yield from ((term, text) for text, label in listed if label in _WANTED)


def _in_lexicon(vocabulary: Vocabulary) -> Iterator[tuple[Term, str]]:
    lexicon, terms = vocabulary.pack.lexicon, vocabulary.terms
    words = lexicon.start([term.text for term in terms])
    for path in ["antonyms"], ["concepts", "members"], ["concepts", "parents", "members"]:
        reach = words
        for graph in path:
            reach = lexicon.step(reach, graph, MAX_PATHS, MIN_WEIGHT)
        texts = lexicon.words.tolist(reach.node)
        yield from (
            (terms[row], text) for row, text in zip(reach.start.tolist(), texts, strict=True)
        )
