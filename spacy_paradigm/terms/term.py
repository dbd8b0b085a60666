"""A term of a corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    """`keyness` is how many times commoner it is here than in general text.

    `variants` are the other ways in which the corpus writes it, the commonest first.
    """

    text: str
    pos: str
    count: int
    keyness: float
    variants: tuple[str, ...]
    key: int
