"""Which of the strings at a term's places are ways to write the term."""

from ..lang.forms import VERB
from ..lang.pack import Pack
from .typed import split_words


def is_variant(form: str, term: str, pos: str | None, pack: Pack) -> bool:
    """False for a mere piece, whose rest stands elsewhere in the sentence."""
    if form.endswith("-") or form.startswith("-"):
        return False
    if pos == "VERB" and _lacks_particle(form.lower(), term.lower(), pack):
        return False
    return not _lacks_head(form, term, pack)


def _lacks_particle(form: str, verb: str, pack: Pack) -> bool:
    """The "hängt" of "hängt davon ab" is no way to write abhängen."""
    forms = pack.forms
    return any(
        forms.is_particle(verb[:cut])
        and not forms.fold(form).startswith(forms.fold(verb[:cut]))
        # Not every verb that begins like a particle has one: beißen, biss.
        and verb[cut:] in forms.lemmas(verb[cut:], VERB)
        for cut in range(1, len(verb))
    )


def _lacks_head(form: str, term: str, pack: Pack) -> bool:
    """The "red" of "red or white wine" is no way to write red wine."""
    *front, head = split_words(term)
    if not front or len(split_words(form)) > 1:
        return False
    fold = pack.forms.fold
    # A closed compound may change its head (woodmice) or its front (Fremdsprache).
    return not (fold(form).startswith(fold("".join(front) + head[0])) or fold(head) in fold(form))
