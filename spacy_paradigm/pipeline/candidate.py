"""Two terms of a sentence, and what it says about them."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ..pairs.pair import Pair
from .sentence_terms import Term

CONTRAST, ATTACHED = "contrast", "attached"


class Candidate(NamedTuple):
    """`stated` is what the sentence says that y is to x, and `odds` are those that it does."""

    x: Term
    y: Term
    stated: str | None = None
    reason: str = ""
    odds: float = 1

    @property
    def heads(self) -> tuple[int, int]:
        return min(self.x.head, self.y.head), max(self.x.head, self.y.head)

    def places(self) -> Iterator[tuple[int, int]]:
        """Each word of the one term with each of the other, in the order of the text."""
        first, second = sorted([self.x, self.y])
        return product(range(first.start, first.stop), range(second.start, second.stop))

    @property
    def pair(self) -> Pair:
        return Pair(self.x.text, self.y.text, pos=self.x.pos if self.x.pos == self.y.pos else None)
