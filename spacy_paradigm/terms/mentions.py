"""Every stretch of a text that may be a term: content words, and noun phrases with their tails."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Types
from ..lang.normalize import TERM_CLASSES
from ..lang.pack import Pack
from ..lang.tags import CODES, WORD_CLASS
from ..util.arrays import Array
from .keys import Hashed, term_keys

MAX_TERM_WORDS = 5
NOUN, VERB, ADJ, ADV = range(len(TERM_CLASSES))
_NO_CLASS = -1


class Mentions(NamedTuple):
    """Token positions and term keys. Each: (mentions,).

    `whole` marks a mention that no longer one contains. `words` counts hyphenated words as one.
    """

    start: Array
    stop: Array
    key: Array
    words: Array
    whole: Array

    def take(self, rows: Array) -> "Mentions":
        return Mentions(*(column[rows] for column in self))

    def shifted(self, by: int) -> "Mentions":
        return self._replace(start=self.start + by, stop=self.stop + by)

    def longest(self) -> "Mentions":
        """Those that no other of these contains, in the order of the text."""
        ordered = self.take(np.lexsort((-self.stop, self.start)))
        reach = np.maximum.accumulate(np.append(0, ordered.stop))[:-1]
        return ordered.take(np.flatnonzero(ordered.stop > reach))


class MentionFinder:
    """Knows what each type of a text can be in a term."""

    def __init__(self, types: Types, pack: Pack) -> None:
        rules, fold = pack.phrases, pack.forms.fold
        forms, lemmas, pos = types.forms.tolist(), types.lemmas.tolist(), types.pos

        def among(words: list[str], listed: Collection[str]) -> Array:
            lowered = {word.lower() for word in listed}
            return np.array([word.lower() in lowered for word in words], bool)

        self.hyphen, self.possessive = among(forms, "-"), among(forms, rules.possessives)
        silent = (self.hyphen | self.possessive).tolist()
        self.lemmas = Hashed.of("" if s else fold(w) for w, s in zip(lemmas, silent, strict=True))
        # A heading capitalises any word, and taggers leave the plural of what looks like a name.
        titled = np.flatnonzero((pos == CODES["PROPN"]) & rules.noun_modifiers)
        in_headings = Hashed.of(fold(_singular(lemmas[row], pack)) for row in titled.tolist())
        self.heading_lemmas = Hashed(*(column.copy() for column in self.lemmas))
        for column, replaced in zip(self.heading_lemmas, in_headings, strict=True):
            column[titled] = replaced
        # Where adjectives are not declined, a modifier is what is written: "operating system".
        self.modifiers = self.lemmas
        if not rules.declined:
            written = ("" if s else fold(w) for w, s in zip(forms, silent, strict=True))
            self.modifiers = Hashed.of(written)
        self.wordlike = np.array([_is_wordlike(form) for form in forms], bool)
        self.short = np.array([len(form) == 1 for form in forms], bool)
        self.label = np.array([w.isdigit() or len(w) == 1 and w.isupper() for w in forms], bool)
        self.word_class = np.full(len(forms), _NO_CLASS, np.int8)
        for number, name in [*enumerate(TERM_CLASSES), (NOUN, "PROPN")]:
            self.word_class[(pos == CODES[name]) & self.wordlike] = number
        self.word_class[among(lemmas, rules.empty) | among(forms, rules.empty)] = _NO_CLASS
        # "Ein-" is a term only where its lemma is the completed word.
        spelled = zip(forms, lemmas, strict=True)
        self.word_class[[f.endswith("-") and len(w) <= len(f) for f, w in spelled]] = _NO_CLASS
        self.name = pos == CODES["PROPN"]
        inflected = self.lemmas.value != Hashed.of(map(fold, forms)).value
        generic = among(lemmas, rules.generic) | among(forms, rules.generic)
        adjective = (self.word_class == ADJ) & (inflected | (not rules.declined))
        noun = (self.word_class == NOUN) & (self.name | ~inflected) & rules.noun_modifiers
        self.modifier = (adjective | noun) & ~generic
        endings = tuple(rules.participle_endings)
        self.participle = np.array([form.endswith(endings) for form in forms], bool)
        self.participle &= (self.word_class == VERB) & ~generic
        self.opens_phrase = np.isin(pos, [CODES["DET"], CODES["ADJ"]])
        self.noun_modifiers = rules.noun_modifiers
        self.generic = generic & (self.word_class != NOUN)
        self.in_prose = (self.word_class != _NO_CLASS) & np.array(
            [w.islower() for w in forms], bool
        )
        self.in_prose |= pos == CODES["AUX"]
        self.particle = (pos == CODES["PART"]) & bool(rules.declined)
        self.object = np.isin(pos, [CODES["DET"], CODES["PRON"]])
        self.addressee = np.array([form in rules.addressees for form in forms], bool)
        self.verb_like = np.zeros(len(forms), bool)
        nouns = np.flatnonzero(self.word_class == NOUN)
        self.verb_like[nouns] = [_is_verb_form(forms[row], pack) for row in nouns.tolist()]

    def find(self, tokens: Array, sentence_starts: Array) -> Mentions:
        """`tokens` are packed as in a segment, and `sentence_starts` are positions among them."""
        rows, spaced = tokens >> 1, (tokens & 1) == 1
        opens = np.zeros(len(rows) + 1, bool)
        opens[sentence_starts] = opens[0] = True
        starts, stops = self._words(rows, spaced, opens)
        # A word's last token decides its class, and its possessive ending is not part of it.
        owned = self.possessive[rows[stops - 1]] & (stops - starts > 1)
        stops = stops - owned
        last, joined = rows[stops - 1], stops - starts > 1
        word_class = np.where(self.short[last] & ~joined, _NO_CLASS, self.word_class[last])
        # "built-in" and "up-to-date" end in other words, but are adjectives.
        word_class[joined & (word_class != NOUN) & self.wordlike[rows[starts]]] = ADJ
        continues = ~opens[starts]
        # A verb that opens a sentence has a capital, like a name: "Returns the", "Wählen Sie".
        following = np.append(last[1:], last[-1:])
        is_verb = self.addressee[following] | self.verb_like[last] & self.object[following]
        word_class[~continues & np.append(continues[1:], False) & is_verb] = _NO_CLASS
        after_opener = np.append(False, self.opens_phrase[last[:-1]]) & continues
        modifier = self.modifier[last] | self.participle[last] & after_opener
        modifier |= joined & (word_class == ADJ) | owned & self.name[last]
        # In "zu beachtende Vorschrift", the particle belongs to the adjective.
        modifier &= ~(np.append(False, self.particle[last[:-1]]) & continues)
        modifier &= ~owned | self.name[last]
        # Letters and numbers count after a noun: "vitamin D", "type 2 diabetes".
        after_noun = np.append(False, (word_class == NOUN)[:-1]) & continues
        label = self.label[last] & ~joined & after_noun & self.noun_modifiers
        head = (word_class == NOUN) | label & self.wordlike[last]
        names = self.name[last] & (word_class == NOUN)
        # Whether each word may stand before the next in one phrase.
        binds = (modifier | label | names & np.append(names[1:], False))[:-1] & continues[1:]
        binds = np.append(binds & (head | modifier | label)[1:], False)
        in_front = self._stands_before(binds, head)
        ends = np.flatnonzero(head & ~in_front)
        alone = np.flatnonzero((word_class != _NO_CLASS) & (joined | ~self.generic[last]))
        firsts, lasts = [alone], [alone]
        for length in range(1, MAX_TERM_WORDS):
            ends = ends[binds[ends - length] & (ends >= length)]
            lasts.append(ends[~label[ends - length]])
            firsts.append(lasts[-1] - length)
        first, end = np.concatenate(firsts), np.concatenate(lasts)
        front = self.modifiers.take(rows).joined(starts[first], stops[end] - 1)
        classes = np.where(first == end, word_class[end], NOUN)
        sentence = (~continues).cumsum()
        is_prose = np.bincount(sentence, self.in_prose[last])[sentence[end]] > 0
        hashes = (front.followed_by(h.take(last[end])) for h in (self.lemmas, self.heading_lemmas))
        keys = term_keys(np.where(is_prose, *hashes), classes)
        whole = ~in_front[end] & ~(binds[first - 1] & (classes == NOUN))
        return Mentions(starts[first], stops[end], keys, end - first + 1, whole)

    def _words(self, rows: Array, spaced: Array, opens: Array) -> tuple[Array, Array]:
        """Where each word starts and stops. Hyphens and possessive endings join tokens."""
        tight = np.append(False, ~spaced[:-1]) & ~opens[:-1]
        spelled = (self.wordlike | self.label)[rows]
        after_word = np.append(False, spelled[:-1]) & tight
        hyphen = self.hyphen[rows] & after_word & np.append((spelled & tight)[1:], False)
        attached = hyphen | np.append(False, hyphen[:-1]) | self.possessive[rows] & after_word
        starts = np.flatnonzero(~attached)
        return starts, np.append(starts[1:], len(rows))

    @staticmethod
    def _stands_before(binds: Array, head: Array) -> Array:
        """Whether a chain of bound words leads from each word to a later head."""
        reaches = np.zeros(len(binds), bool)
        for _ in range(MAX_TERM_WORDS):
            reaches = binds & np.append((head | reaches)[1:], False)
        return reaches


def _singular(name: str, pack: Pack) -> str:
    table, lower = pack.words, name.lower()
    is_plural = table is not None and lower.endswith("s") and lower in table.rows
    return (table and is_plural and table.noun_lemma(lower)) or name


def _is_verb_form(form: str, pack: Pack) -> bool:
    table, lower = pack.words, form.lower()
    if not table or lower not in table.rows or not form.istitle():
        return False
    is_verb = WORD_CLASS[table.pos[table.rows[lower], 0]] == VERB
    return is_verb and not pack.forms.listed(form, NOUN)


def _is_wordlike(form: str) -> bool:
    if form.isalpha():
        return True
    bare = form.strip("_").removesuffix("++").removesuffix("#").removesuffix("-")
    parts = bare.replace("_", "-").replace(".", "-").split("-")
    return all(map(str.isalnum, parts)) and sum(map(str.isalpha, bare)) * 2 >= len(bare)
