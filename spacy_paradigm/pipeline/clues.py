"""What the reader sees of a text: its words, and each two of them that may head related terms."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, ENT_TYPE

from ..lang.normalize import MAX_SENTENCE_TOKENS, hashes
from ..lang.vectors import Vectors
from ..terms.mentions import NOUN
from ..util.arrays import Array, mix, owners, ranges
from .gate import within_reach
from .phrases import likely_classes
from .sentence_terms import SentenceTerms
from .syntax import Tree

MAX_ASIDE_TOKENS = 25
MAX_REACH = 60
MAX_GAP_WORDS = 4
BLOCK_PAIRS = 4000
ENDING_CHARS = 2
# Numbers are clues by the stretch that they fall into.
_COUNTS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35])
_RANKS = np.array([0, 300, 1000, 3000, 10_000, 30_000])
_COSINES = np.array([-0.001, 0.001, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75])
_BEFORE_ITEM = ("PUNCT", "CCONJ", "ADP", "DET", "SCONJ", "SYM")
_AFTER_ITEM = ("PUNCT", "CCONJ", "AUX")


class WordClues(NamedTuple):
    """A clue is the hash of a question and its answer.

    clues: (places, questions). starts: (sentences,). types, parents: (places,).
    vectors: (types, width).
    """

    clues: Array
    starts: Array
    types: Array
    parents: Array
    vectors: Array


class PairClues(NamedTuple):
    """clues: (pairs, questions). anchors: (pairs, 7), places, the first two being the heads."""

    clues: Array
    anchors: Array


class ClueFinder:
    def __init__(self, terms: SentenceTerms, vectors: Vectors) -> None:
        self.terms, self.passages, self.phrases = terms, terms.passages, terms.phrases
        self.classes = likely_classes(self.passages, self.phrases)
        self._nouns = self.phrases.take(np.flatnonzero(self.classes == NOUN))
        self.opens = self._sentence_openings()
        tokens = self.passages.tokens
        self._pos, self._types = np.array(self.passages.pos), tokens.ids
        self._words = hashes(map(str.lower, tokens.forms))[tokens.ids]
        self._ranks = np.array(list(map(vectors.row, tokens.forms)))
        is_known = (self._ranks >= 0).tolist()
        spelled = zip(tokens.forms, tokens.lemmas, is_known, strict=True)
        self._vectors = vectors.lookup([form if known else lemma for form, lemma, known in spelled])
        self.tree = Tree(self.passages.parents(), self.passages.column(DEP))
        self._depths = self._bracket_depths()

    def words(self) -> WordClues:
        starts, clues = np.flatnonzero(self.opens), _numbered(self._of_words())
        return WordClues(clues, starts, self._types, self.tree.parents, self._vectors)

    def pairs(self) -> Iterator[PairClues]:
        """In the order of the text, and in blocks of bounded size."""
        heads, first_item = self._heads(), self.tree.first_item
        x_rows, y_rows = within_reach(heads, self.opens.cumsum(), MAX_REACH)
        for start in range(0, len(x_rows), BLOCK_PAIRS):
            x_row, y_row = (rows[start : start + BLOCK_PAIRS] for rows in (x_rows, y_rows))
            x, y = heads[x_row], heads[y_row]
            paths = self.tree.paths(x, y)
            steps = mix(paths.x_steps.astype(np.uint64), paths.y_steps)
            clues = [steps, _COUNTS.searchsorted(y_row - x_row, "right"), *self._of_pairs(x, y)]
            anchors = x, y, paths.top, paths.x_branch, paths.y_branch, first_item[x], first_item[y]
            yield PairClues(_numbered(clues), np.stack(anchors, axis=1))

    def _sentence_openings(self) -> Array:
        """(places,). Parsers also start sentences after a colon or a comma, or within brackets."""
        passages, opens = self.passages, self.passages.tokens.starts.copy()

        def nearest_bracket(place: int, steps: range) -> str:
            forms = (passages.beside(place, step).form for step in steps)
            return next((form for form in forms if form in ("(", ")", "")), "")

        last = 0
        for start in self.terms.sentence_starts.tolist():
            is_false = passages.beside(start, -1).form in (":", ",", ";") or (
                nearest_bracket(start, range(-1, -MAX_ASIDE_TOKENS, -1)) == "("
                and nearest_bracket(start, range(MAX_ASIDE_TOKENS)) == ")"
            )
            if is_false and start - last < MAX_SENTENCE_TOKENS:
                opens[start] = False
            else:
                last = start
        return opens

    def _is_among(self, *forms: str) -> Array:
        return np.isin(self._words, hashes(forms))

    def _bracket_depths(self) -> Array:
        steps = self._is_among("(", "[").astype(int) - self._is_among(")", "]")
        before = steps.cumsum() - steps
        return np.clip(before - before[self.opens][self.opens.cumsum() - 1], 0, 2)

    def _heads(self) -> Array:
        """The places at which a term may end, or its tail begin."""
        pos, nouns, tokens = self._pos, self._nouns, self.passages.tokens
        is_inside = np.zeros(len(pos), bool)
        is_inside[ranges(nouns.start, nouns.stop - nouns.start - 1)] = True
        is_last = np.append(self.opens[1:], True)
        before = np.where(self.opens, "PUNCT", np.roll(pos, 1))
        after = np.where(is_last, "PUNCT", np.roll(pos, -1))
        # Taggers take many a foreign word, gerund or title for a verb or an adjective.
        is_item = np.isin(before, _BEFORE_ITEM) & np.isin(after, _AFTER_ITEM)
        is_gerund = np.array([form.endswith("ing") for form in tokens.forms])[self._types]
        is_other = np.isin(pos, ["VERB", "ADJ", "ADV", "INTJ"]) & is_item
        is_other |= is_gerund & (pos == "VERB") & np.isin(before, _BEFORE_ITEM)
        is_head = (np.isin(pos, ["NOUN", "PROPN", "X"]) | is_other) & ~is_inside
        is_head &= np.array([any(map(str.isalnum, form)) for form in tokens.forms])[self._types]
        is_head &= tokens.spaces | ~np.roll(self._is_among("-"), -1) | is_last
        # A name may follow its kind: "the conductor Pierre Boulez".
        is_head |= (pos == "NOUN") & (after == "PROPN")
        is_head[nouns.stop - 1] = True
        return np.flatnonzero(is_head)

    def _of_words(self) -> list[Array]:
        passages, tokens, phrases = self.passages, self.passages.tokens, self.phrases
        in_phrase = np.zeros(len(self._types), np.uint64)
        sizes = phrases.stop - phrases.start
        places, rows = ranges(phrases.start, sizes), owners(sizes)
        is_first, is_last = places == phrases.start[rows], places == phrases.stop[rows] - 1
        in_phrase[places] = mix(mix(self.classes[rows].astype(np.uint64) + 1, is_first), is_last)
        to_parent = self.tree.parents - np.arange(len(self._types))
        has_vector = np.count_nonzero(self._vectors, axis=1) > 0
        of_types = [
            np.array(tokens.pos),
            hashes(map(_shape, tokens.forms)),
            hashes(form[-ENDING_CHARS:] for form in tokens.forms),
            mix(_RANKS.searchsorted(self._ranks, "right").astype(np.uint64), has_vector),
        ]
        return [
            self._words,
            *(column[self._types] for column in of_types),
            in_phrase,
            tokens.spaces | np.append(self.opens[1:], True),
            passages.plurals + 2 * self.terms.ends_name,
            passages.column(ENT_TYPE),
            self.tree.labels,
            np.sign(to_parent) * _COUNTS.searchsorted(np.abs(to_parent), "right"),
            self._depths,
        ]

    def _of_pairs(self, x: Array, y: Array) -> list[Array]:
        places = list(zip(x.tolist(), y.tolist(), strict=True))
        lemmas = self._lemmas
        endings = [
            lemmas[a].endswith(lemmas[b]) + 2 * lemmas[b].endswith(lemmas[a]) for a, b in places
        ]
        cosines = np.einsum("ij,ij->i", *self._vectors[self._types[np.stack([x, y])]])
        brackets, *others = _COUNTS.searchsorted(
            self._totals[:, y - 1] - self._totals[:, x], "right"
        )
        return [
            _COUNTS.searchsorted(y - x, "right"),
            _COSINES.searchsorted(cosines),
            np.array(endings),
            mix(mix(self._depths[x].astype(np.uint64), self._depths[y]), brackets),
            *others,
            self._gaps(x, y),
        ]

    @cached_property
    def _lemmas(self) -> list[str]:
        return list(map(str.lower, self.passages.lemmas))

    @cached_property
    def _totals(self) -> Array:
        """(kinds, places): how many brackets, marks and words of some classes have come so far."""
        marks = self._is_among("(", "["), self._is_among(","), self._is_among(";")
        return np.cumsum([*marks, *(self._pos == pos for pos in ("VERB", "AUX", "ADP"))], axis=1)

    @cached_property
    def _joining(self) -> Array:
        """The places of the words that belong to no noun phrase."""
        is_joining = ~np.isin(self._pos, ["ADJ", "ADV", "NUM", "DET"])
        is_joining[ranges(self._nouns.start, self._nouns.stop - self._nouns.start)] = False
        return np.flatnonzero(is_joining)

    def _gaps(self, x: Array, y: Array) -> Array:
        """The words that join two heads, if they are few."""
        first, stop = self._joining.searchsorted(x, "right"), self._joining.searchsorted(y)
        gaps = np.ones(len(x), np.uint64)
        for step in range(MAX_GAP_WORDS):
            rows = np.flatnonzero(first + step < stop)
            gaps[rows] = mix(gaps[rows], self._words[self._joining[first[rows] + step]])
        return np.where(stop - first <= MAX_GAP_WORDS, gaps, np.uint64(0))


def _numbered(answers: Sequence[Array]) -> Array:
    """(rows, questions). The same answer to another question is another clue."""
    questions = np.arange(1, len(answers) + 1, dtype=np.uint64)
    return mix(questions, np.stack([column.astype(np.uint64) for column in answers], axis=1))


def _shape(form: str) -> str:
    tests = str.islower, str.istitle, str.isupper, str.isalpha, str.isdigit, str.isascii
    return str([len(form) > 2, *(test(form) for test in tests)])
