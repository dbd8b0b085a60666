"""Everything that a model reads beside the corpus: the user's own, or else what ships."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np
import spacy

from ..corpus.normalize import clean_word
from ..corpus.tagging import check_installed
from ..corpus.wordtable import load_word_table
from ..errors import ParadigmError
from ..network import Network
from ..pairs import Pair
from ..shipped import shipped
from ..storage import State
from .lexicon import Lexicon, LexiconBuilder
from .markers import Markers, default_markers
from .vectors import Vectors


@cache
def _shipped_vectors(lang: str) -> Vectors:
    if state := shipped(lang, "vectors"):
        return Vectors(state)
    return Vectors.compress([], np.zeros((0, 2)), np.zeros(0, np.uint8))


@cache
def _shipped_lexicon(lang: str) -> Lexicon:
    state = shipped(lang, "lexicon")
    return Lexicon(state) if state else LexiconBuilder().build()


class Resources:
    """`own` holds the states that replace shipped ones: markers, vectors, lexicon, weights."""

    def __init__(self, lang: str, own: State | None = None) -> None:
        self.lang, self.own = lang, own or {}

    def __reduce__(self) -> tuple:
        return Resources, (self.lang, self.own)

    @cached_property
    def markers(self) -> Markers:
        return Markers(self.own["markers"]) if "markers" in self.own else default_markers(self.lang)

    @cached_property
    def vectors(self) -> Vectors:
        return (
            Vectors(self.own["vectors"]) if "vectors" in self.own else _shipped_vectors(self.lang)
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        return (
            Lexicon(self.own["lexicon"]) if "lexicon" in self.own else _shipped_lexicon(self.lang)
        )

    @property
    def weights(self) -> State:
        """The vector network and the pattern weights that were trained on lexicon pairs."""
        return self.own.get("weights", shipped(self.lang, "weights") or {})

    @cached_property
    def network(self) -> Network:
        return Network(self.weights["network"]["layers"])

    def with_lexicon(self, pairs: Iterable[Pair]) -> "Resources":
        builder = LexiconBuilder()
        builder.add_pairs(pairs)
        return Resources(self.lang, self.own | {"lexicon": builder.build().state})

    def with_markers(self, markers: Markers) -> "Resources":
        return Resources(self.lang, self.own | {"markers": markers.relations})

    def with_vectors(self, pipeline: str) -> "Resources":
        """Add all the vectors of a spaCy pipeline."""
        check_installed(pipeline)
        vocab = spacy.load(pipeline, enable=[]).vocab
        if not vocab.vectors.n_keys or vocab.lang != self.lang:
            raise ParadigmError(f"The pipeline '{pipeline}' has no word vectors for '{self.lang}'.")
        rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        words = [word for word in rows if word and word == clean_word(word)]
        table = np.asarray(vocab.vectors.data)[[rows[word] for word in words]]
        vectors = _shipped_vectors(self.lang).extended(words, table)
        if vectors.width != _shipped_vectors(self.lang).width and self.weights:
            raise ParadigmError(f"'{pipeline}' shares too few words with the shipped vectors.")
        return Resources(self.lang, self.own | {"vectors": vectors.state})

    def spelling(self, text: str, lemma: str, pos: str | None) -> str:
        """The dictionary form under which the vectors know a word, if they know one."""
        vectors = self.vectors
        cased = text
        if self.lang == "de" and pos and not text.isupper():
            cased = text[0].upper() + text[1:] if pos == "NOUN" else text.lower()
        elif self.lang != "de" and not (text.isupper() and text in vectors.rows):
            cased = text.lower()
        # Dachs is a badger, even where the corpus has it only as a form of Dach.
        if cased in vectors.rows and cased in self.lexicon:
            return cased
        if lemma.lower() != text.lower() and vectors.row(lemma) >= 0:
            return self.spelling(lemma, lemma, pos)
        if vectors.row(cased) >= 0 or not (table := load_word_table(self.lang)):
            return cased
        lemmas = (lemma for _, lemma, _, _ in table.readings(cased))
        return next((lemma for lemma in lemmas if vectors.row(lemma) >= 0), cased)
