"""Other ways to type a term, so that the encoder reads them alike."""

from random import Random

from spacy_paradigm.lang.forms import Forms
from spacy_paradigm.lang.pack import Pack

from ..resources.forms import english_plural, german_nouns

_TYPED_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


class Variants:
    def __init__(self, pack: Pack) -> None:
        self.pack, self.random = pack, Random(0)
        nouns = german_nouns() if pack.lang == "de" else ()
        self.inflections = {lemma: forms for lemma, _, forms in nouns}

    def __call__(self, term: str) -> str:
        """Mostly an inflected form, and else other capitals, hyphens or umlauts."""
        options = [term.lower(), term.lower(), term[0].upper() + term[1:]]
        options += [term.replace("-", " "), term.replace("-", ""), term.translate(_TYPED_UMLAUTS)]
        options += [self.inflected(term)] * 4
        return self.random.choice([option for option in options if option != term] or [term])

    def inflected(self, term: str) -> str:
        *front, head = term.split() or [term]
        table = self.pack.words
        if self.pack.lang == "de":
            return " ".join([*front, self._declined(head, self.pack.forms)])
        is_singular = table and table.noun_lemma(head.lower()) == head.lower() and head.isalpha()
        return (
            " ".join([*front, english_plural(head)]) if is_singular and "of" not in front else term
        )

    def _declined(self, noun: str, forms: Forms) -> str:
        parts = [("", noun), *forms.splits(noun)] if noun.istitle() else []
        for start, end in parts:
            if found := self.inflections.get(end.capitalize()):
                form = self.random.choice([form for form in found if form != found[0]] or found)
                return start + (form if end.istitle() else form.lower())
        return noun
