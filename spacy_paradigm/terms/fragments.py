"""The places where a stretch only looks like a term: "Fix bug", "[zu] zahlender Beitrag".

A tagger errs in the same way wherever a manual repeats a wording, so counts alone do not help. A
real term also stands in such places now and then, but not only there.
"""

from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Types
from ..lang.forms import ADJ, NOUN, VERB
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array
from .mentions import MentionFinder, Mentions, is_listed
from .usage import FUNCTION_TAGS, frequency, has_ending, is_mostly_lower, tag_shares

# A word may be a verb if general text has it as one in this share of its places.
MIN_VERB_SHARE = 0.3
MOSTLY, ONLY = 0.5, 0.9
# A capital after these marks says as little as one that opens a sentence.
_OPENING_MARKS = (":", "-", "–", "—", "•", "*")
_VERB_TAGS = [CODES["VERB"], CODES["AUX"]]
_NOUN_TAGS = [CODES["NOUN"], CODES["PROPN"]]
_PRO_TAGS = [CODES["ADV"], CODES["PRON"]]
_COMPLEMENT_TAGS = [*_NOUN_TAGS, CODES["NUM"]]


class _Places(NamedTuple):
    """The types of mentions' first and last tokens, and of their neighbours. Each: (mentions,)."""

    first: Array
    last: Array
    before: Array
    after: Array
    is_phrase: Array
    opens: Array


class FragmentFinder:
    """Knows what each type of a text says of the mentions around it. Each array: (types,)."""

    def __init__(self, types: Types, pack: Pack, plain: MentionFinder) -> None:
        self.rules, self.plain, self.pos = pack.phrases, plain, types.pos
        forms = types.forms.tolist()
        shares = tag_shares(list(map(str.lower, forms)), pack)
        self.titled = np.fromiter(map(str.istitle, forms), bool)
        self.opening_mark = is_listed(types.form_keys, _OPENING_MARKS)
        self.slash = is_listed(types.form_keys, "/")
        self.before_verb = is_listed(types.form_keys, self.rules.before_verbs)
        self.foreign = is_listed(types.form_keys, self.rules.foreign)
        self.native = np.isin(types.pos, FUNCTION_TAGS) & ~self.foreign
        self.function_word = shares[:, FUNCTION_TAGS].sum(axis=1) > MOSTLY
        self.article = shares[:, CODES["DET"]] > MOSTLY
        self.may_be_verb = shares[:, CODES["VERB"]] >= MIN_VERB_SHARE
        self.only_verb = shares[:, CODES["VERB"]] >= ONLY
        passive = tuple(self.rules.passive_endings)
        self.passive = np.array([form.endswith(passive) for form in forms], bool)
        self.placed_capital = self.titled & self.rules.noun_modifiers
        rows = np.flatnonzero(self.placed_capital)
        self.placed_capital[rows] = [
            is_mostly_lower(form, pack) for form in types.forms.tolist(rows)
        ]
        self.lower = np.array([not form[0].isupper() for form in forms], bool) & plain.wordlike
        self.full_stop = is_listed(types.form_keys, ".")
        self.mostly_noun = shares[:, CODES["NOUN"]] > MOSTLY
        self.ends_in_s = np.array([form.endswith("s") for form in forms], bool)
        if self.rules.declined:
            self._read_german(forms, types, shares[:, CODES["ADJ"]] > 0, pack)

    def _read_german(self, forms: list[str], types: Types, is_known: Array, pack: Pack) -> None:
        self.participle, self.active, self.false_adjective = np.zeros((3, len(forms)), bool)
        rows = np.flatnonzero(types.pos == CODES["ADJ"])
        for row, lemma in zip(rows.tolist(), types.lemmas.tolist(rows), strict=True):
            self.participle[row] = _is_participle(lemma.lower(), pack)
            self.active[row] = lemma.endswith("nd")
            self.false_adjective[row] = not (
                is_known[row] or _is_adjective(forms[row], lemma, pack)
            )
        self.shouted = np.array(
            [
                form.isupper() and frequency(form.title(), pack) > frequency(form, pack)
                for form in forms
            ],
            bool,
        )

    def openings(self, tokens: Array, sentence_starts: Array) -> Array:
        """(tokens,): whether any word would have a capital there."""
        rows, sentence = tokens >> 1, _sentence_numbers(tokens, sentence_starts)
        is_word = self.plain.wordlike[rows]
        words_before = is_word.cumsum() - is_word
        is_first = words_before == words_before[sentence_starts][sentence]
        return is_first | np.append(False, (self.opening_mark[rows] & (tokens & 1 == 1))[:-1])

    def headings(self, tokens: Array, sentence_starts: Array) -> Array:
        """(tokens,): whether its sentence capitalises all content words."""
        sentence = _sentence_numbers(tokens, sentence_starts)
        return np.bincount(sentence, self.plain.in_prose[tokens >> 1])[sentence] == 0

    def find(self, tokens: Array, sentence_starts: Array, mentions: Mentions) -> Array:
        """(mentions,): whether the place is no ground to take the mention for a term."""
        rows, sentence = tokens >> 1, _sentence_numbers(tokens, sentence_starts)
        first, last = rows[mentions.start], rows[mentions.stop - 1]
        is_phrase, is_token = mentions.words > 1, mentions.stop - mentions.start == 1
        # Manuals leave passages in English.
        lead = np.bincount(sentence, self.foreign[rows].astype(int) - self.native[rows])
        found = (lead[sentence[mentions.start]] > 0) | self.foreign[first] | self.foreign[last]
        # An upper-case function word may be an abbreviation, and a lower-case one a noun: IT, can.
        is_noun = np.isin(self.pos[first], _NOUN_TAGS)
        found |= is_token & self.function_word[first] & (self.titled[first] | ~is_noun)
        found |= is_phrase & self.article[first] & (tokens[mentions.start] & 1 == 1)
        before = rows[np.maximum(mentions.start - 1, 0)]
        following = np.minimum(mentions.stop, len(rows) - 1)
        # The letters of "I/O".
        found |= self.plain.short[first] & self.slash[before]
        found |= self.plain.short[last] & self.slash[rows[following]]
        opens = self.openings(tokens, sentence_starts)[mentions.start]
        goes_on = sentence[following] == sentence[mentions.start]
        places = _Places(first, last, before, rows[following], is_phrase, opens)
        if self.rules.declined:
            found |= self._false_attributes(places) | self._cut_names(places, goes_on)
            # "Setze den Wert."
            found |= (
                opens & is_token & is_noun & self.only_verb[first] & self.plain.object[places.after]
            )
        if self.rules.noun_modifiers:
            found |= self._commands(places, goes_on) & (is_phrase | is_token & is_noun)
            found |= is_phrase & self._false_bounds(places, goes_on, rows, sentence, mentions)
        return found

    def _false_attributes(self, places: _Places) -> Array:
        """Without what stands before it, a participle may make no sense: "[mit Namen] versehen"."""
        has_complement = np.isin(self.pos[places.before], _COMPLEMENT_TAGS)
        has_complement |= self.before_verb[places.before]
        # "darauf beruhend", "sich ergebend"
        has_complement |= self.active[places.first] & np.isin(self.pos[places.before], _PRO_TAGS)
        is_cut = self.participle[places.first] & has_complement & ~places.opens
        return places.is_phrase & (is_cut | self.false_adjective[places.first])

    def _cut_names(self, places: _Places, goes_on: Array) -> Array:
        """Taggers know only some words of a foreign name: "[Filesystem] Hierarchy Standard"."""
        unknown = self.titled & (self.false_adjective | (self.pos == CODES["X"]))
        no_noun = self.titled & ~np.isin(self.pos, _NOUN_TAGS) & ~self.plain.addressee
        is_name, ends_in_name = self.plain.name[places.first], self.plain.name[places.last]
        lacks_front = is_name & unknown[places.before] & ~places.opens
        # The adjective belongs to the next noun: "der geheime SSH-2 Schlüssel".
        has_head = (self.pos[places.after] == CODES["NOUN"]) & ~is_name
        lacks_end = ends_in_name & goes_on & (no_noun[places.after] | has_head)
        # A label stands before its sentence: "TIPP Inkrementelle Sicherungen …".
        is_label = places.opens & places.is_phrase & self.shouted[places.first]
        return lacks_front | lacks_end | is_label

    def _commands(self, places: _Places, goes_on: Array) -> Array:
        """Those that begin with a verb: "Update documentation", "you can use commands"."""
        first, following = places.first, self.pos[places.after]
        is_subject = goes_on & np.isin(following, _VERB_TAGS)
        is_subject &= ~self.only_verb[first] | self.plain.participle[first]
        # "Fixed crash in …" is a sentence, but "Delayed puberty" may be the item of a list.
        is_item = self.passive[first] & places.is_phrase & (following != CODES["ADP"])
        is_infinitive = self.before_verb[places.before] & places.is_phrase & ~self.passive[first]
        return self.may_be_verb[first] & (places.opens & ~is_subject & ~is_item | is_infinitive)

    def _false_bounds(
        self, places: _Places, goes_on: Array, rows: Array, sentence: Array, mentions: Mentions
    ) -> Array:
        """Those that end in a verb, lack their last noun, or run on into the next sentence."""
        last, after = places.last, places.after
        # "The risk increases."
        has_verb = np.bincount(sentence, np.isin(self.pos[rows], _VERB_TAGS)) > 0
        lacks_verb = (np.bincount(sentence, self.full_stop[rows]) > 0) & ~has_verb
        needs_verb = lacks_verb[sentence[mentions.start]] | goes_on & self.plain.article[after]
        after_noun = self.plain.word_class[rows[np.maximum(mentions.stop - 2, 0)]] == NOUN
        ends_in_verb = self.may_be_verb[last] & self.ends_in_s[last] & after_noun & needs_verb
        # What does not agree is no verb: "the default recursion limit".
        is_cut = self.plain.bare_verb[after] & self.mostly_noun[after] & ~self.ends_in_s[last]
        breaks = np.append(0, self.lower[rows[:-1]] & self.placed_capital[rows[1:]]).cumsum()
        return (
            ends_in_verb | goes_on & is_cut | (breaks[mentions.stop - 1] > breaks[mentions.start])
        )


def _sentence_numbers(tokens: Array, sentence_starts: Array) -> Array:
    return np.arange(len(sentence_starts)).repeat(np.diff(sentence_starts, append=len(tokens)))


def _is_participle(lemma: str, pack: Pack) -> bool:
    return any(pack.forms.lemmas(form, VERB) for form in {lemma, lemma.removesuffix("d")})


def _is_adjective(form: str, lemma: str, pack: Pack) -> bool:
    """Taggers take an English word or a compound for one: stable, Prüfungsbereiche."""
    if not form.endswith("e") or form.endswith(("ene", "ere", "te")):
        return True
    return has_ending(lemma, "ADJ", pack) or bool(pack.forms.lemmas(form.lower(), ADJ))
