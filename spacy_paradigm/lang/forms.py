"""A dictionary of word forms: what they are forms of, however they are spelled."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress, count, product

import numpy as np

from ..util.arrays import decode_lines
from ..util.storage import State
from .normalize import CLASSES

NOUN, VERB, ADJ = range(len(CLASSES))
MIN_HEAD, MIN_MODIFIER, MAX_MODIFIERS = 4, 3, 3
# Only so many places in a word are tried in other spellings.
MAX_UNFOLDED = 4
# A fold drops at most so many letters.
MAX_DROPPED = 2
MAX_REMEMBERED_PARTS = 50_000
_DECLINED = re.compile("(.{4,}(?:nd|t|ig|lich|los))e[mnr]?")
_SEPARATORS = "-_‐‑ "


class Forms:
    """`state["forms"]` holds, for each word class, folded forms and their lemmas, joined by `|`.

    A compound or particle verb is inflected like its last part, so it needs no entry of its own.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self._folds: dict[str, str] = state.get("folds", {})
        self._foldable = re.compile("|".join(self._folds) or "\n")
        # Words that folding would turn into other words, such as Maße.
        self._distinct = frozenset(state.get("distinct", ()))
        # What those would fold to, and what a word of nothing but separators would.
        self._exceptions = frozenset(["", *map(self._respell, self._distinct)])
        self._links: list[tuple[str, str]] = state.get("links", [])
        self._particles = frozenset(state.get("particles", ()))
        # Nearly every string of three letters is some rare word, so few of them count as a head.
        self._short_heads = frozenset(state.get("short_heads", ()))
        self._adjective_endings = tuple(state.get("adjective_endings", ()))
        self._tables: dict[int, dict[str, str]] = {}
        self.has_compounds = bool(self._links)
        # The same few thousand parts recur in a corpus's compounds.
        self._fold_part = lru_cache(MAX_REMEMBERED_PARTS)(self.fold)
        self.is_modifier = lru_cache(MAX_REMEMBERED_PARTS)(self._is_modifier)

    @classmethod
    def empty(cls) -> "Forms":
        return cls({})

    def fold(self, word: str) -> str:
        """One spelling for all: lower case, no hyphens, umlauts typed out, one orthography."""
        word = word.lower()
        if not word.isalpha():
            word = _joined(word) or word
        if self._foldable.search(word) and word not in self._distinct:
            return self._respell(word)
        return word

    def fold_all(self, words: list[str]) -> list[str]:
        """The same for many words, which is several times quicker."""
        text = _joined("\n".join([*words, ""]).lower())
        folded = self._respell(text).split("\n")[:-1]
        if not self._exceptions.isdisjoint(folded):
            for row in compress(count(), map(self._exceptions.__contains__, folded)):
                folded[row] = self.fold(words[row])
        return folded

    def unfold(self, folded: str) -> list[str]:
        """The lower-case spellings without hyphens that fold to this one, itself first."""
        if not self._folds or folded in self._distinct:
            return [folded]
        pattern, originals = self._unfoldings
        # Splitting leaves the plain stretches at the even places.
        parts = pattern.split(folded, MAX_UNFOLDED)
        if len(parts) == 1:
            return parts
        choices = [originals[part] if n % 2 else [part] for n, part in enumerate(parts)]
        return [word for word in map("".join, product(*choices)) if word not in self._distinct]

    @cached_property
    def _unfoldings(self) -> tuple[re.Pattern[str], dict[str, list[str]]]:
        originals = {folded: [folded] for folded in self._folds.values()}
        for letters, folded in self._folds.items():
            # Two folds may follow each other: ßs, sss, ss.
            written = letters, letters + folded[-1]
            originals[folded] += [text for text in written if self._respell(text) == folded]
        return re.compile(f"({'|'.join(originals)})"), originals

    def is_particle(self, word: str) -> bool:
        return word in self._particles

    def _respell(self, text: str) -> str:
        for letters, folded in self._folds.items():
            text = text.replace(letters, folded)
        return text

    def table(self, word_class: int) -> dict[str, str]:
        if word_class not in self._tables:
            empty = np.zeros(0, np.uint8)
            forms, lemmas = self.state.get("forms", {}).get(CLASSES[word_class], (empty, empty))
            rows = zip(decode_lines(forms), decode_lines(lemmas), strict=True)
            self._tables[word_class] = dict(rows)
        return self._tables[word_class]

    def listed(self, word: str, word_class: int) -> list[str]:
        """The lemmas of a form that has an entry of its own, the commonest first."""
        return self.listed_as(self.fold(word), word_class)

    def listed_as(self, folded: str, word_class: int) -> list[str]:
        table = self.table(word_class)
        for stem in self._stems(folded) if word_class == ADJ else (folded,):
            if lemmas := table.get(stem):
                return lemmas.split("|")
        return []

    def _stems(self, folded: str) -> list[str]:
        """Adjectives are listed without their endings."""
        endings = self._adjective_endings
        if not folded.endswith(endings):
            return [folded]
        return [folded, *[folded[: -len(end)] for end in endings if folded.endswith(end)]]

    def _last_parts(
        self, word: str, folded: str, word_class: int
    ) -> Iterator[tuple[str, str, list[str]]]:
        """(start, end, lemmas) for each end of a word that has an entry, the longest first."""
        table, hyphen = self.table(word_class), word.rfind("-", 0, -1) + 1
        first = max(1, len(folded) - len(self._fold_part(word[hyphen:]))) if hyphen else 1
        starts: Iterable[int] = _listed_ends(folded, first, table)
        if word_class == ADJ:
            stems = self._stems(folded)
            starts = sorted({at for stem in stems for at in _listed_ends(stem, first, table)})
        for start in starts:
            cut = self._start_of(tail := folded[start:], word)
            if self._may_cut(word, cut):
                yield word[:cut], word[cut:], self.listed_as(tail, word_class)

    def _start_of(self, tail: str, word: str) -> int:
        """Where the end of a word begins that folds to `tail`, or 0."""
        cut = len(word) - len(tail)
        if word.endswith(tail) and tail not in self._distinct:
            return cut
        cut = max(0, cut)
        while cut and len(self._fold_part(word[cut:])) < len(tail):
            cut -= 1
        while len(self._fold_part(word[cut + 1 :])) >= len(tail):
            cut += 1
        # The "ph" of "phone" is one letter of "fone".
        cuts = range(cut, max(0, cut - MAX_DROPPED - 1), -1)
        return next((at for at in cuts if self._fold_part(word[at:]) == tail), 0)

    def lemmas(self, word: str, word_class: int, folded: str | None = None) -> list[str]:
        """The same for any form whose last part has an entry. `folded` saves folding it again."""
        folded = folded or self.fold(word)
        if (found := self.listed_as(folded, word_class)) or not self.has_compounds:
            return found
        for start, _, found in self._last_parts(word, folded, word_class):
            if word_class == VERB:
                # The zu of "einzusteigen" marks the infinitive, but that of "zumachen" does not.
                start = start.lower().removesuffix("zu") or "zu"
            elif word_class == ADJ and "-" not in start:
                start = start.lower()
            if word_class != VERB or start in self._particles:
                return [start + (w if start.endswith("-") else w.lower()) for w in found]
        return self._from_adjective(word) if word_class == NOUN else []

    def _from_adjective(self, noun: str) -> list[str]:
        """Der Berechtigte, ein Berechtigter and die Berechtigten are one term."""
        declined = _DECLINED.fullmatch(noun)
        if declined and self.lemmas(declined[1], ADJ):
            return [declined[1] + "er"]
        return []

    def splits(self, noun: str) -> Iterator[tuple[str, str]]:
        """The (modifier, head) readings of a compound, as written, the longest head first."""
        if self.has_compounds:
            for start, end, _ in self._last_parts(noun, self.fold(noun), NOUN):
                if start.endswith("-") or self.is_modifier(start):
                    yield start, end

    def _is_modifier(self, start: str) -> bool:
        """Whether a compound can begin so: with a word, a stem or another compound."""
        return start.lower() in self._particles or self._is_chain(self.fold(start), MAX_MODIFIERS)

    def _is_chain(self, folded: str, parts: int) -> bool:
        if folded in self._modifiers:
            return True
        return parts > 1 and any(
            folded[:cut] in self._modifiers and self._is_chain(folded[cut:], parts - 1)
            for cut in range(MIN_HEAD, len(folded) - MIN_HEAD + 1)
        )

    @cached_property
    def _modifiers(self) -> "_Modifiers":
        return _Modifiers([self.table(c) for c in (NOUN, ADJ, VERB)], self._links)

    def gender(self, noun: str) -> str | None:
        """m, f or n; or p for a noun without a singular."""
        ends = (noun[cut:] for cut in range(len(noun)) if not cut or self._may_cut(noun, cut))
        return next(filter(None, (self.genders.get(self.fold(end)) for end in ends)), None)

    @cached_property
    def genders(self) -> dict[str, str]:
        listed = self.state.get("genders", {})
        return {noun: gender for gender, nouns in listed.items() for noun in decode_lines(nouns)}

    def _may_cut(self, word: str, cut: int) -> bool:
        """Whether the last part of a word may begin there. A hyphen settles it."""
        hyphen, size = word.rfind("-", 0, -1) + 1, len(word)
        if cut < hyphen + 2:
            return cut == hyphen > 0
        is_long = size - hyphen > MIN_HEAD + 1
        return size - cut >= MIN_HEAD or is_long and word[cut:] in self._short_heads


def _listed_ends(word: str, first: int, table: dict[str, str]) -> Iterator[int]:
    """Where each end of at least two letters begins that has an entry."""
    return (start for start in range(first, len(word) - 1) if word[start:] in table)


def _joined(text: str) -> str:
    for separator in _SEPARATORS:
        text = text.replace(separator, "")
    return text


class _Modifiers:
    """The folded words, with or without a linking letter or an ending: arbeit-s, schreib(en)."""

    def __init__(self, tables: list[dict[str, str]], links: list[tuple[str, str]]) -> None:
        self.words, self.links = set().union(*tables), links

    def __contains__(self, start: str) -> bool:
        for link, ending in self.links:
            stem = start.removesuffix(link) + ending
            if stem in self.words and len(stem) >= MIN_MODIFIER:
                return True
        return False
