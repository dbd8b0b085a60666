"""Every stretch of a text that may be a term: content words, and noun phrases with their tails."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Types
from ..lang.normalize import CLASS_BITS, TERM_CLASSES, word_keys
from ..lang.pack import Pack
from ..lang.tags import CODES, WORD_CLASS
from ..util.arrays import Array, find
from .keys import Hashed, term_keys

MAX_TERM_WORDS = 5
NOUN, VERB, ADJ, ADV = range(len(TERM_CLASSES))
_NO_CLASS = -1
MAX_CODE_CHARS = 4
_IDENTIFIER = re.compile("[a-z](?:_[a-z]|[A-Z])")
_CODE = re.compile(r"[IVX]+[A-Za-z]?|\d+[A-Za-z]|[A-Z]\d")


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
    """Knows what each type of a text can be in a term.

    With `fillers`, it finds what may fill a pattern in a few tokens cut from a sentence. "Good" and
    "small" then count, which belong in no term list, and nothing is taken for a heading.
    """

    def __init__(self, types: Types, pack: Pack, *, fillers: bool = False) -> None:
        rules, fold_all = pack.phrases, pack.forms.fold_all
        forms, lemmas, pos = types.forms.tolist(), types.lemmas.tolist(), types.pos

        def among(listed: Collection[str]) -> Array:
            return is_listed(types.form_keys, listed) | is_listed(types.entry_keys, listed)

        def where(test: Callable[[str], object], candidates: Array) -> Array:
            """Of the marked types, those whose form passes."""
            passing = candidates.copy()
            passing[candidates] = list(map(bool, map(test, compress(forms, candidates.tolist()))))
            return passing

        self.hyphen = is_listed(types.form_keys, "-")
        self.possessive = is_listed(types.form_keys, rules.possessives)
        silent, written = self.hyphen | self.possessive, Hashed.of(fold_all(forms))
        self.lemmas = Hashed.of(fold_all(lemmas)).without(silent)
        self.name = pos == CODES["PROPN"]
        # A heading capitalises any word, and taggers leave the plural of what looks like a name.
        titled = np.flatnonzero(self.name & rules.noun_modifiers & (not fillers))
        singulars = [_singular(lemmas[row], pack) for row in titled.tolist()]
        self.in_headings = self.lemmas.value.copy()
        self.in_headings[titled] = Hashed.of(fold_all(singulars)).value
        # Where adjectives are not declined, a modifier is what is written: "operating system".
        self.modifiers = self.lemmas if rules.declined else written.without(silent)
        self.wordlike = np.fromiter(map(str.isalpha, forms), bool)
        self.wordlike |= where(_is_wordlike, ~self.wordlike)
        sizes = np.fromiter(map(len, forms), np.int64)
        self.short = sizes == 1
        self.label = where(str.isdigit, ~self.wordlike) | where(str.isupper, self.short)
        self.code = self.label | where(_CODE.fullmatch, sizes <= MAX_CODE_CHARS)
        self.word_class = np.full(len(forms), _NO_CLASS, np.int8)
        for number, name in [*enumerate(TERM_CLASSES), (NOUN, "PROPN")]:
            self.word_class[(pos == CODES[name]) & self.wordlike] = number
        # German taggers give an identifier no class.
        self.word_class[where(_IDENTIFIER.search, (pos == CODES["X"]) & self.wordlike)] = NOUN
        self.attached = among(rules.attached) & (self.word_class == NOUN)
        self.numbered = is_listed(types.form_keys, rules.numbered)
        self.word_class[among(rules.empty) & ~self.attached] = _NO_CLASS
        # "Ein-" is a term only where its lemma is the completed word.
        last_bytes = types.forms.data[types.forms.offsets[1:].astype(int) - 2]
        cut = np.flatnonzero(last_bytes == ord("-"))
        self.word_class[[row for row in cut.tolist() if len(lemmas[row]) <= sizes[row]]] = _NO_CLASS
        inflected, generic = self.lemmas.value != written.value, among(rules.generic)
        self.inflected = inflected
        adjective = (self.word_class == ADJ) & (inflected | (not rules.declined))
        noun = (
            (self.word_class == NOUN)
            & (self.name | ~inflected | is_listed(types.form_keys, rules.plural_modifiers))
            & rules.noun_modifiers
        )
        self.modifier = (adjective | noun) & ~generic
        endings, verbs = tuple(rules.participle_endings), (self.word_class == VERB) & ~generic
        self.participle = where(lambda form: form.endswith(endings), verbs)
        self.bare_verb = verbs & ~inflected & rules.noun_modifiers
        self.article = is_listed(types.form_keys, [*rules.articles, *rules.indefinite])
        self.opens_phrase = np.isin(pos, [CODES["DET"], CODES["ADJ"]])
        self.noun_modifiers = rules.noun_modifiers
        self.generic = generic & (self.word_class != NOUN) & (not fillers)
        # A German participle is generic only as an adjective: "die enthaltenen Daten".
        self.generic &= (self.word_class != VERB) | (not rules.declined)
        self.in_prose = where(str.islower, self.word_class != _NO_CLASS) | (pos == CODES["AUX"])
        self.particle = (pos == CODES["PART"]) & bool(rules.declined)
        self.object = np.isin(pos, [CODES["DET"], CODES["PRON"]])
        addressees = is_listed(types.form_keys, rules.addressees)
        self.addressee = where(rules.addressees.__contains__, addressees)
        self.verb_like = where(partial(_is_verb_form, pack), self.word_class == NOUN)

    def find(self, tokens: Array, sentence_starts: Array) -> Mentions:
        """`tokens` are packed as in a segment, and `sentence_starts` are positions among them."""
        rows, spaced = (tokens >> 1).astype(np.intp), (tokens & 1) == 1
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
        # No verb follows an article: "the write buffer".
        modifier |= self.bare_verb[last] & np.append(False, self.article[last[:-1]]) & continues
        modifier |= joined & (word_class == ADJ) | owned & self.name[last]
        # In "zu beachtende Vorschrift", the particle belongs to the adjective.
        modifier &= ~(np.append(False, self.particle[last[:-1]]) & continues)
        modifier &= ~owned | self.name[last]
        # Letters and numbers count after a noun: "vitamin D", "type 2 diabetes".
        after_noun = np.append(False, (word_class == NOUN)[:-1]) & continues
        label = self.label[last] & ~joined & after_noun & self.noun_modifiers
        is_numbered = np.append(False, self.numbered[last[:-1]])
        head = (word_class == NOUN) | label & (self.wordlike[last] | is_numbered)
        # "Data type" is a term, but neither "rare type" nor "type".
        attached = self.attached[last] & ~joined
        head &= ~attached | after_noun
        names = self.name[last] & (word_class == NOUN)
        # Whether each word may stand before the next in one phrase.
        binds = (modifier | label | names & np.append(names[1:], False))[:-1] & continues[1:]
        binds = np.append(binds & (head | modifier | label)[1:], False)
        in_front = self._stands_before(binds, head)
        # The phrase before "type 2" is complete without it.
        is_code = is_numbered & self.code[last]
        in_front[:-2] &= ~is_code[2:]
        ends = np.flatnonzero(head & ~in_front)
        alone = np.flatnonzero((word_class != _NO_CLASS) & (joined | ~self.generic[last]))
        alone = alone[~attached[alone]]
        firsts, lasts = [alone], [alone]
        for length in range(1, MAX_TERM_WORDS):
            ends = ends[binds[ends - length] & (ends >= length)]
            lasts.append(ends[~label[ends - length]])
            firsts.append(lasts[-1] - length)
        first, end = np.concatenate(firsts), np.concatenate(lasts)
        classes = np.where(first == end, word_class[end], NOUN)
        sentence = (~continues).cumsum()
        is_prose = np.bincount(sentence, self.in_prose[last])[sentence[end]] > 0
        heads = np.where(is_prose, self.lemmas.value[last[end]], self.in_headings[last[end]])
        hashes = self.modifiers.before(heads, rows, starts[first], stops[end] - 1)
        keys = term_keys(hashes, classes)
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


def is_listed(keys: Array, words: Collection[str]) -> Array:
    """Which form or entry keys are those of the words, in any letter case."""
    return find(np.sort(word_keys(words)), keys & ~CLASS_BITS) >= 0


def _singular(name: str, pack: Pack) -> str:
    table, lower = pack.words, name.lower()
    is_plural = table is not None and lower.endswith("s") and lower in table.rows
    return (table and is_plural and table.noun_lemma(lower)) or name


def _is_verb_form(pack: Pack, form: str) -> bool:
    table, lower = pack.words, form.lower()
    if not table or not form.istitle() or lower not in table.rows:
        return False
    is_verb = WORD_CLASS[table.pos[table.rows[lower], 0]] == VERB
    return is_verb and not pack.forms.listed(form, NOUN)


def _is_wordlike(form: str) -> bool:
    bare = form.strip("_").removesuffix("++").removesuffix("#").removesuffix("-")
    parts = bare.replace("_", "-").replace(".", "-").split("-")
    return all(map(str.isalnum, parts)) and sum(map(str.isalpha, bare)) * 2 >= len(bare)
