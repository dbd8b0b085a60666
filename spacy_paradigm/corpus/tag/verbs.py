"""Keep the fast tagger from inventing German verbs.

It guesses an unknown word from its ending, and joins any particle to the nearest finite verb.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...lang.forms import ADJ, MAX_REMEMBERED_PARTS, MIN_HEAD, VERB, Forms
from ...lang.tags import CODES, FINITE_AUX
from ...lang.wordtable import WordTable

# A shorter word that ends in an adjective does so by chance.
MIN_COMPOUND = 8
_WEAK_ENDINGS = ("t", "et", "te", "ete", "ten", "eten", "st", "e", "")
# Particles that the dictionary does not list, since it takes them for adverbs.
_ADVERBS = re.compile("(hin|her|vor)(ab|an|auf|durch|über|unter)|auseinander|zugrunde|zustande")
# New verbs are made with these prefixes and suffixes, so a guess that has one is plausible.
_PRODUCTIVE = re.compile("(be|ent|er|ver|zer).{3,}n|.{3,}(ieren|eln|ern)")


class Verbs:
    def __init__(self, forms: Forms, table: WordTable) -> None:
        self.forms, self.table = forms, table
        self.is_known = lru_cache(MAX_REMEMBERED_PARTS)(self._is_known)
        self._infinitive = lru_cache(MAX_REMEMBERED_PARTS)(self._find_infinitive)

    def may_join(self, particle: str, verb: str, pos: int) -> bool:
        """Not "ist ... bekannt" or "gilt ... sinngemäß"."""
        if pos != FINITE_AUX and self._is_particle(particle):
            return True
        return self._is_entry(particle + verb)

    def mend(self, form: str, lemma: str, pos: int) -> tuple[str, int]:
        """The lemma and part of speech of a word that was guessed to be a verb that is unknown."""
        lower, is_word = form.lower(), form.isalpha()
        if is_word and (verb := next(self._analyses(lower), None)):
            return verb, pos
        is_infinitive = is_word and lemma == form == lower and form.endswith("en")
        is_attested = is_infinitive or form in self.table.rows
        is_productive = _PRODUCTIVE.fullmatch(lemma)
        if is_attested and self._ends_in_verb(lemma) or is_infinitive and is_productive:
            return lemma, pos
        read = self.forms.lemmas if len(lower) >= MIN_COMPOUND else self.forms.listed
        if adjectives := read(lower, ADJ):
            return adjectives[0], CODES["ADJ"]
        particle = max(self._particles_of(lemma), default="")
        is_plausible = is_productive or particle and lemma.endswith("en")
        if not (is_infinitive or is_word and is_plausible):
            return form, CODES["X"]
        # A guess keeps the mark of a participle: ein|ge|friedet.
        stem = lemma.removeprefix(particle)
        return particle + (stem.removeprefix("ge") if form.endswith("t") else stem), pos

    def _is_particle(self, word: str) -> bool:
        return self.forms.is_particle(word) or bool(_ADVERBS.fullmatch(word))

    def _particles_of(self, word: str) -> Iterator[str]:
        return filter(self._is_particle, (word[:cut] for cut in range(2, len(word) - 2)))

    def _is_known(self, lemma: str) -> bool:
        bare = (lemma.removeprefix(particle) for particle in self._particles_of(lemma))
        return self._is_entry(lemma) or any(map(self._is_entry, bare))

    def _ends_in_verb(self, lemma: str) -> bool:
        """As urauf|führen does, but not schreibge|schützen."""
        cuts = range(2, len(lemma) - MIN_HEAD)
        return any(self._is_entry(lemma[at:]) and not lemma[:at].endswith("ge") for at in cuts)

    def _is_entry(self, lemma: str) -> bool:
        """Whether the dictionary or the word table has this infinitive."""
        if not (lemma.endswith("n") and lemma.islower()):
            return False
        return lemma in self.forms.listed(lemma, VERB) or lemma in self._in_table(lemma)

    def _in_table(self, form: str) -> list[str]:
        readings = self.table.readings(form) if form in self.table.rows else []
        return [
            lemma for as_, lemma, word_class, _ in readings if (as_, word_class) == (form, VERB)
        ]

    def _analyses(self, word: str) -> Iterator[str]:
        """Read a word as a form of a known verb, perhaps after a particle: ein|geblendet."""
        forms = self.forms
        for cut in 0, *range(2, len(word) - MIN_HEAD + 1):
            start, rest = word[:cut], word[cut:]
            is_particle = not start or self._is_particle(start)
            # Other words stand before the marks of infinitive and participle: bekannt|zu|machen.
            if is_particle or rest.startswith(("zu", "ge")) and forms.listed(start, ADJ):
                if start and rest.startswith("zu") and self._is_entry(rest[2:]):
                    yield start + rest[2:]
                if verb := self._infinitive(rest):
                    yield start + verb

    def _find_infinitive(self, form: str) -> str | None:
        stems = [form.removesuffix(ending) for ending in _WEAK_ENDINGS if form.endswith(ending)]
        stems += [stem[2:] for stem in stems if stem.startswith("ge")]
        regular = [stem + ("n" if stem.endswith(("el", "er")) else "en") for stem in stems]
        listed = *self.forms.listed(form, VERB), *self._in_table(form)
        return next(filter(self._is_entry, (*listed, *regular)), None)
