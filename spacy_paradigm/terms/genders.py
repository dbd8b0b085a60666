"""The gender that a corpus gives a noun, which a dictionary may lack or have otherwise: Steuer."""

from collections import Counter, defaultdict

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import CLASS_BITS
from ..lang.pack import Pack
from ..lang.tags import CODES
from ..util.arrays import Array
from .mentions import is_listed

# An article may also be a pronoun, so one place does not overrule the dictionary.
MIN_AGAINST_DICTIONARY = 3
MIN_SHARE = 0.75
# Now and then, even a plural follows "einer".
MIN_SHARE_OF_PLACES = 0.02


def corpus_genders(index: Index, pack: Pack) -> dict[str, str]:
    """By the articles that only one gender takes, for the nouns on which they agree."""
    articles = pack.phrases.gendered
    votes: dict[str, Array] = defaultdict(lambda: np.zeros(len(articles), np.int64))
    totals = Counter[str]()
    for segment in index.segments if articles else ():
        types, rows = segment.types, segment.tokens >> 1
        is_noun = np.isin(types.pos, [CODES["NOUN"], CODES["PROPN"]])
        is_lemma = types.form_keys & ~CLASS_BITS == types.entry_keys & ~CLASS_BITS
        places_of = np.bincount(rows, minlength=len(is_noun))
        most_places = Counter[str]()
        for column, (gender, words) in enumerate(articles.items()):
            # What follows "eine" is a singular, whatever a tagger makes of it.
            is_singular = is_noun & (is_lemma | (gender == "f"))
            places = np.flatnonzero(is_listed(types.form_keys, words)[rows[:-2]]) + 1
            following = rows[places + (types.pos[rows[places]] == CODES["ADJ"])]
            nouns, counts = np.unique(following[is_singular[following]], return_counts=True)
            columns = types.forms.tolist(nouns), counts.tolist(), places_of[nouns].tolist()
            for noun, count, total in zip(*columns, strict=True):
                votes[noun][column] += count
                most_places[noun] = max(most_places[noun], total)
        totals += most_places
    genders, names = {}, list(articles)
    for noun, counts in votes.items():
        listed, most = pack.forms.gender(noun), counts.max()
        gender = names[counts.argmax()]
        # "Das" is too often a pronoun.
        is_enough = listed in (None, gender) or gender != "n" and most >= MIN_AGAINST_DICTIONARY
        is_enough &= listed is not None or most >= MIN_SHARE_OF_PLACES * totals[noun]
        if is_enough and listed != "p" and most >= MIN_SHARE * counts.sum():
            genders[noun] = gender
    return genders
