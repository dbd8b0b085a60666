"""Correct a tagger's lemmas by the dictionary of forms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from .forms import ADJ, MAX_REMEMBERED_PARTS, NOUN, VERB, Forms
from .normalize import OTHER
from .pack import Pack
from .tags import CLASS_OF, CODES, FINITE
from .tokens import Tokens
from .wordtable import WordTable

MAX_REMEMBERED = 1_000_000
# So many tokens may stand between "Ein-" and the compound that completes it.
MAX_SHARING_DISTANCE = 6
_NAME, _NOUN = CODES["PROPN"], CODES["NOUN"]
_MENDED = [c != OTHER or code in (CODES["X"], CODES["ADV"]) for code, c in enumerate(CLASS_OF)]
_ENDINGS = "emnrstßai"
_LINKS = {",", "/", "und", "oder", "bzw.", "sowie", "noch", "als", "auch", "beziehungsweise"}


def mend_lemmas(tokens: Tokens, pack: Pack) -> None:
    if pack.words and pack.forms.state:
        _mender(pack.forms, pack.words)(tokens)


class Mender:
    """Remembers each (form, lemma, part of speech) that it has looked up."""

    def __init__(self, forms: Forms, table: WordTable) -> None:
        self.forms, self.table = forms, table
        self._mended: dict[tuple[str, str, int], tuple[str, int]] = {}
        self._completed = lru_cache(MAX_REMEMBERED_PARTS)(self._complete)

    def __call__(self, tokens: Tokens) -> None:
        if len(self._mended) > MAX_REMEMBERED:
            self._mended = {}
        mended = self._mended
        keys = list(zip(tokens.forms, tokens.lemmas, tokens.pos, strict=True))
        if new := list({key for key in keys if _MENDED[key[2]] and key not in mended}):
            mended.update(zip(new, self.mend_all(*zip(*new, strict=True)), strict=True))
        for row, key in enumerate(keys):
            tokens.lemmas[row], tokens.pos[row] = mended.get(key, key[1:])
        self.complete_shared_parts(tokens)

    def mend_all(
        self, forms: Sequence[str], lemmas: Sequence[str], tags: Sequence[int]
    ) -> list[tuple[str, int]]:
        """The right lemma and part of speech of each form."""
        mended = list(zip(lemmas, tags, strict=True))
        # Most rare words are nouns or names that end in no inflection.
        rows = [
            row
            for row, (form, lemma, pos) in enumerate(zip(forms, lemmas, tags, strict=True))
            if _MENDED[pos] and form[-1:].islower()
            if form[-1] in _ENDINGS or lemma != form or not form[0].isupper()
        ]
        for row, folded in zip(rows, self.forms.fold_all([forms[r] for r in rows]), strict=True):
            mended[row] = self._mend(forms[row], folded, lemmas[row], tags[row])
        return mended

    def _mend(self, form: str, folded: str, lemma: str, pos: int) -> tuple[str, int]:
        forms, word_class = self.forms, CLASS_OF[pos]
        # An infinitive with a capital is a noun.
        is_lower, may_be_verb = form.islower(), word_class != VERB
        if word_class == NOUN:
            may_be_verb = form.lower().endswith(("t", "te"))
        if (is_lower or may_be_verb) and form not in self.table.rows:
            if may_be_verb and (verb := self._unknown_verb(form, folded, word_class)):
                return verb, FINITE
            found = forms.listed_as(folded, ADJ) if is_lower else []
            if found and (word_class != VERB or forms.fold(found[0]) == folded):
                return found[0], CODES["ADJ"]
        if word_class == OTHER:
            return lemma, pos
        if word_class == NOUN and forms.has_compounds and is_lower:
            return lemma, pos
        # Cue phrases and pattern weights are written in the tagger's lemmas, such as "anderer".
        # But with a capital, they leave a declined one as it is: "Kassenärztlichen".
        is_left = lemma == form and form.istitle() and form.endswith(("e", "en", "em", "es"))
        if (
            word_class == ADJ
            and not is_left
            and form in self.table.rows
            and lemma in self.table.rows
        ):
            return lemma, pos
        found = forms.lemmas(form, word_class, folded)
        if not found or lemma in found:
            return lemma, pos
        # Many names look like some inflected noun, but only a compound is likely to be one.
        if pos == _NAME and (form in self.table.rows or not any(forms.splits(found[0]))):
            return lemma, pos
        if len(found) > 1:
            found = [word for word in found if forms.fold(word) == forms.fold(lemma)] or found
        return found[0], pos

    def _unknown_verb(self, form: str, folded: str, word_class: int) -> str | None:
        """Taggers take a verb form that they have not seen for a name or an adjective."""
        forms, lower = self.forms, form.lower()
        verbs = forms.listed_as(folded, VERB)
        if not verbs or forms.listed_as(folded, ADJ) or lower.startswith("ge"):
            return None
        if word_class == NOUN:
            return None if forms.listed_as(folded, NOUN) else verbs[0]
        # "belastete" is also an adjective, but "zitterte" is not, as its participle is "gezittert".
        participle = "ge" + lower.removesuffix("n").removesuffix("e")
        return verbs[0] if forms.listed(participle, VERB) else None

    def complete_shared_parts(self, tokens: Tokens) -> None:
        """Give "Ein-" in "Ein- und Ausfuhr" the lemma Einfuhr, and likewise "-ausfuhr"."""
        if not self.forms.has_compounds:
            return
        sides = [_cut_side(form) if "-" in form else 0 for form in tokens.forms]
        cut = np.array(sides, np.int8)[tokens.ids]
        for place in np.flatnonzero(cut).tolist():
            step = int(cut[place])
            others = range(place + step, place + step * (MAX_SHARING_DISTANCE + 1), step)
            for other in (other for other in others if 0 <= other < len(cut)):
                row = tokens.ids[other]
                if not cut[other] and tokens.forms[row] not in _LINKS:
                    part, whole = tokens.forms[tokens.ids[place]], tokens.lemmas[row]
                    is_noun = CLASS_OF[tokens.pos[row]] == NOUN and abs(other - place) > 1
                    if is_noun and (lemma := self._completed(part, whole)):
                        tokens.ids[place] = tokens.add_type(part, lemma, _NOUN)
                    break

    def _complete(self, part: str, whole: str) -> str | None:
        return next(self._completions(part, whole), None)

    def _completions(self, part: str, whole: str) -> Iterator[str]:
        """The likeliest first."""
        forms = self.forms
        if part.startswith("-"):
            end = next(iter(forms.lemmas(part[1:].capitalize(), NOUN)), part[1:]).lower()
            yield from [start + end for start, _ in forms.splits(whole)][::-1]
            return
        # The longest ending that makes a word: Ein|fuhrverbot, though Fuhrverbot is none.
        for cut in range(2, len(whole) - 2):
            word = part[:-1] + whole[cut:]
            if forms.is_modifier(whole[:cut]) and self._begins_with_word(word, len(part) + 3):
                yield word
        for start, end in forms.splits(whole):
            yield (part if start.endswith("-") else part[:-1]) + end

    def _begins_with_word(self, word: str, min_length: int) -> bool:
        folded, nouns = self.forms.fold(word), self.forms.table(NOUN)
        return any(folded[:end] in nouns for end in range(min_length, len(folded) + 1))


_mender = lru_cache(4)(Mender)


def _cut_side(form: str) -> int:
    """1 if the word's end stands further right, and -1 if its beginning stands further left."""
    if len(form) < 3 or "-" not in (form[0], form[-1]):
        return 0
    return 1 if form[0].isupper() else -1 if form[1:].isalpha() and form.islower() else 0
