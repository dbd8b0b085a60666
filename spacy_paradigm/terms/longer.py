"""Stretches that reach beyond a plain noun phrase: "small intestine", "loss of appetite".

Most of them are no terms, so only a corpus's counts can pick them out.
"""

import numpy as np

from ..corpus.index.segment import Types
from ..lang.normalize import CLASS_BITS
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array, join
from .keys import Hashed, term_keys
from .mentions import MAX_TERM_WORDS, NOUN, MentionFinder, Mentions, is_listed

# After these, a participle is a verb: "has reduced costs", "drugs causing pain".
_BEFORE_VERBS = [CODES[name] for name in ("AUX", "NOUN", "PROPN", "PRON", "PART", "ADV")]


class LongerFinder:
    """Extends the noun phrases that its `plain` finder gives."""

    def __init__(self, types: Types, pack: Pack) -> None:
        self.plain, rules = MentionFinder(types, pack), pack.phrases
        self.is_needed = bool(rules.descriptive or rules.passive_endings or rules.joining)
        self.descriptive, self.joining, self.article = (
            is_listed(types.form_keys, listed)
            for listed in (rules.descriptive, rules.joining, rules.articles)
        )
        self.quantifier = is_listed(types.form_keys, rules.quantifiers)
        self.passive, endings = self.plain.participle.copy(), tuple(rules.passive_endings)
        participles = types.forms.tolist(np.flatnonzero(self.passive))
        self.passive[self.plain.participle] = [w.lower().endswith(endings) for w in participles]
        # Each type as a modifier, and after them each as a head.
        self.spellings = Hashed(*np.hstack([self.plain.modifiers, self.plain.lemmas]))
        self.before_verb = np.isin(types.pos, _BEFORE_VERBS)

    def extend(self, tokens: Array, sentence_starts: Array, mentions: Mentions) -> Mentions:
        """The given plain mentions, and after them the longer ones."""
        if not self.is_needed:
            return mentions
        rows = (tokens >> 1).astype(np.intp)
        opens = np.zeros(len(rows) + 1, bool)
        opens[sentence_starts] = opens[[0, -1]] = True
        nouns = mentions.take(np.flatnonzero(mentions.key & CLASS_BITS == NOUN))
        phrases = nouns.take(np.flatnonzero(nouns.whole & ~opens[nouns.start]))
        parts = self._described(rows, opens, phrases), self._joined(rows, opens, nouns, phrases)
        start, stop, words, whole = map(np.concatenate, zip(*parts, strict=True))
        is_head = np.append(self.joining[rows[1:]], False)
        spelled, last = rows + is_head * len(self.joining), self.plain.lemmas.value[rows[stop - 1]]
        keys = term_keys(self.spellings.before(last, spelled, start, stop - 1), NOUN)
        longer = Mentions(start, stop, keys, words, whole)
        longer = longer.take(np.flatnonzero(words <= MAX_TERM_WORDS))
        return Mentions(*map(np.concatenate, zip(mentions, longer, strict=True)))

    def _described(self, rows: Array, opens: Array, phrases: Mentions) -> tuple[Array, ...]:
        """With a word in front that mostly makes no term: "large cell", "delayed puberty"."""
        first = phrases.start - 1
        is_verb = self.before_verb[rows[first - 1]] & ~opens[first]
        fits = self.descriptive[rows[first]] | self.passive[rows[first]] & ~is_verb
        fits &= ~(self.quantifier[rows[first]] & self.plain.inflected[rows[phrases.stop - 1]])
        fits &= ~self.plain.hyphen[rows[first - 1]]
        return first[fits], phrases.stop[fits], phrases.words[fits] + 1, np.ones(fits.sum(), bool)

    def _joined(
        self, rows: Array, opens: Array, nouns: Mentions, tails: Mentions
    ) -> tuple[Array, ...]:
        """Two noun phrases with a word such as "of" between them, and perhaps an article."""
        link = tails.start - 1 - self.article[rows[tails.start - 1]]
        fits = np.flatnonzero(self.joining[rows[link]] & ~opens[link] & ~opens[link + 1])
        heads = nouns.take(np.argsort(nouns.stop, kind="stable"))
        of_tail, of_head = join(heads.stop, link[fits])
        heads, tails = heads.take(of_head), tails.take(fits[of_tail])
        return heads.start, tails.stop, heads.words + 1 + tails.words, heads.whole
