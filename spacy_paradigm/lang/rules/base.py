"""What holds for a language without rules of its own."""

from collections.abc import Container

from ..tokens import Tokens

_PENN = (
    "NN:NOUN NNP:PROPN NP:PROPN V:VERB MD:AUX JJ:ADJ RB:ADV WRB:ADV IN:ADP RP:ADP DT:DET PDT:DET "
    "WDT:DET CD:NUM CC:CCONJ PRP:PRON PP:PRON WP:PRON EX:PRON TO:PART POS:PART UH:INTJ SYM:SYM "
    "SENT:PUNCT HYPH:PUNCT -LRB-:PUNCT -RRB-:PUNCT ,:PUNCT .:PUNCT (:PUNCT ):PUNCT FW:X LS:X"
)


class Rules:
    # Prefixes of the treebank's tags, each with its universal tag. The longest match decides.
    treebank = _PENN
    # Treebank tags that say more than the universal tag, with their codes.
    fine_tags: dict[str, int] = {}
    # A line that ends in one of these words goes on in the next.
    open_words: tuple[str, ...] = ()
    # Whether a particle that stands apart belongs to its verb's lemma.
    joins_particles = False

    def mend(self, tokens: Tokens) -> list[int]:
        """Correct what taggers get wrong, in place. Returns the tokens that are left over."""
        return []

    def cased(self, text: str, pos: str | None, known: Container[str]) -> str:
        """A typed word in the letter case of a dictionary, which has the `known` words."""
        return text if text.isupper() and text in known else text.lower()
