"""Where the term around a head starts and stops, by the reader's odds for each word."""

import numpy as np

from ..util.arrays import Array, ranges
from .names import QUOTES
from .sentence_terms import SentenceTerms, Term

MAX_SIDE_TOKENS = 9
# Added to the log odds of each further word, since a term is worse cut short than too long.
GREED = 0.7
# And to those of a phrase's adjectives, which the reader's labels leave out as often as not.
ADJECTIVE_GREED = 1.3
_NO_EDGE_TAGS = ("ADP", "DET", "CCONJ", "SCONJ", "PART", "AUX", "PRON")
_BARRIERS = frozenset("()[];:")


class TermBounds:
    """takes: (places, 2), as `Reader.bounds` gives them. opens: (places,), a sentence's first."""

    def __init__(self, terms: SentenceTerms, takes: Array, opens: Array) -> None:
        self.opens = opens
        self.terms, self.passages, self.takes = terms, terms.passages, takes + GREED
        phrases = terms.phrases
        modifiers = ranges(phrases.start, phrases.stop - phrases.start - 1)
        is_adjective = np.array(self.passages.pos)[modifiers] == "ADJ"
        self.takes[modifiers[is_adjective], 0] += ADJECTIVE_GREED

    def around(self, first: int, second: int) -> tuple[Term, Term]:
        """The terms of two heads, which do not overlap."""
        second_start = self._edge(second, -1, first)
        first_stop = self._edge(first, 1, second_start) + 1
        first_term = self._term(self._edge(first, -1), first_stop)
        return first_term, self._term(second_start, self._edge(second, 1) + 1)

    def _term(self, start: int, stop: int) -> Term:
        """With the other half of a quotation mark that it holds: the "Today" programme."""
        passages = self.passages
        if sum(form in QUOTES for form in passages.forms[start:stop]) == 1:
            if passages.beside(start, -1).form in QUOTES:
                start -= 1
            elif passages.beside(stop - 1, 1).form in QUOTES:
                stop += 1
        return self.terms.between(start, stop)

    def _edge(self, head: int, step: int, barred: int = -1) -> int:
        """The likeliest last place of a term in one direction."""
        takes = self.takes[:, int(step > 0)]
        best, best_score, so_far = head, -np.inf, 0.0
        for place in range(head, head + step * MAX_SIDE_TOKENS, step):
            following = self.passages.beside(place, step).form
            is_last = not following or following in _BARRIERS or place + step == barred
            is_last = is_last or self.opens[max(place, place + step)]
            odds = -np.inf if is_last else takes[place + step]
            score = so_far - np.logaddexp(0, odds)
            if score > best_score and self._may_end(place, step, head):
                best, best_score = place, score
            if is_last:
                break
            so_far -= np.logaddexp(0, -odds)
        return best

    def _may_end(self, place: int, step: int, head: int) -> bool:
        """Not with a function word or a mark, and not within a word that has several tokens."""
        passages, form = self.passages, self.passages.forms[place]
        following = passages.beside(place, step).form
        goes_on = following == "-" or following.isalnum()
        if goes_on and not passages.spaces[min(place, place + step)]:
            return False
        is_function_word = passages.pos[place] in _NO_EDGE_TAGS and form.islower()
        return place == head or any(map(str.isalnum, form)) and not is_function_word
