"""What a statement's terms and their neighbours add to the doubts about its wording."""

from .candidate import TRANSLATION, Candidate
from .names import QUOTES
from .sentence_terms import SentenceTerms, Term

# A statement with so many doubts is dropped.
RULED_OUT = 2
EVERYDAY_WORDS = 10_000
MAX_ENDING_CHARS = 4
_VERBS = frozenset(["VERB", "AUX"])


class Doubter:
    def __init__(self, terms: SentenceTerms) -> None:
        self.terms, self.passages = terms, terms.passages

    def doubted(self, stated: Candidate) -> Candidate:
        if self._is_misread(stated):
            return stated._replace(doubts=RULED_OUT)
        if stated.reason == "bracket":
            return self._bracket(stated)
        if stated.reason == "definition":
            return stated._replace(doubts=self._of_definition(stated))
        return stated

    def _is_misread(self, stated: Candidate) -> bool:
        first, second = sorted([stated.x, stated.y])
        if self.terms.is_cut(first) or self.terms.is_cut(second) or self.terms.is_possessor(second):
            return True
        # In "a play for the radio is called", it is not the radio that is.
        if stated.reason in ("alias", "naming"):
            return self._tag_after(first) == "AUX" and self._follows_preposition(first)
        # In "Since the war, guns and other weapons are", the list begins after the comma.
        is_item = stated.reason == "example" and first == stated.x
        return is_item and self._tag_after(second) in _VERBS and self._is_fronted(first)

    def _of_definition(self, stated: Candidate) -> int:
        x, is_name = stated.x, self.terms.is_name(stated.x)
        # In "a rise in prices, a trend that", the apposition is to more than the last noun.
        if self._follows_preposition(x) and self._tag_after(x) != "AUX":
            is_unlikely = self._is_fronted(x) or self._is_everyday(x) and not is_name
            return RULED_OUT if is_unlikely else 1
        # "The company is a contractor" defines nothing, but names and rare words are introduced so.
        if is_name:
            return 0
        return stated.doubts + (self._is_everyday(x) and self._is_definite(x) or x.has_tail)

    def _bracket(self, stated: Candidate) -> Candidate:
        x, y = stated.x, stated.y
        # "The tibia (tibial fracture)" adds a thought.
        if y.text.startswith(x.text[:-1]) and len(y.text) > len(x.text) + MAX_ENDING_CHARS:
            return stated._replace(doubts=RULED_OUT)
        follows_name = self.terms.is_name(x)
        is_person = " " in y.text and y.text.istitle() and not follows_name
        is_mentioned = self._is_quoted(x) and (self._is_quoted(y) or self._is_foreign(x))
        if is_mentioned or self._is_foreign(y) and not is_person:
            return stated._replace(reason=TRANSLATION)
        # After a name, brackets mostly hold a place, a party or a role.
        is_remark = not self._is_quoted(x) and (
            follows_name and not self._is_quoted(y) or y.has_tail
        )
        return stated._replace(doubts=RULED_OUT if is_remark or y.text.isupper() else 0)

    def _tag_after(self, term: Term) -> str:
        return self.passages.beside(term.stop - 1, 1).pos

    def _follows_preposition(self, term: Term) -> bool:
        nearer, farther = (self.passages.beside(term.start, step).pos for step in (-1, -2))
        return nearer == "ADP" or (farther, nearer) == ("ADP", "DET")

    def _is_fronted(self, term: Term) -> bool:
        """Whether a term ends a phrase that leads up to the subject: "In Spain, a siesta is"."""
        starts, pos, forms = self.terms.sentence_starts, self.passages.pos, self.passages.forms
        opening = starts[starts.searchsorted(term.start, "right") - 1]
        is_leading = pos[opening] in ("ADP", "VERB", "SCONJ") and forms[term.stop] == ","
        # The second word may be a gerund: "When approaching Rome".
        has_verb = not _VERBS.isdisjoint(pos[opening + 2 : term.start])
        return is_leading and not has_verb and "," not in forms[opening : term.start]

    def _is_definite(self, term: Term) -> bool:
        """Whether it stands for one thing, as "the company" does, and not for its kind."""
        form, pos = self.passages.beside(term.start, -1)
        is_indefinite = form.lower() in self.passages.pack.phrases.indefinite
        return pos in ("DET", "PRON", "ADJ") and not is_indefinite

    def _is_quoted(self, term: Term) -> bool:
        return self.passages.beside(term.start, -1).form in QUOTES

    def _is_foreign(self, term: Term) -> bool:
        """Whether its head is a word of which the language knows no part."""
        form, lemma = self.passages.forms[term.head], self.passages.lemmas[term.head]
        is_word = form[0].isalpha() and not form.isupper()
        return is_word and not self.passages.pack.vectors.lookup([form, lemma]).any()

    def _is_everyday(self, term: Term) -> bool:
        """Whether its head is a common word, and no name tells which one is meant."""
        row = self.passages.pack.vectors.row(self.passages.lemmas[term.head])
        is_named = "PROPN" in self.passages.pos[term.start : term.head]
        return 0 <= row < EVERYDAY_WORDS and not is_named
