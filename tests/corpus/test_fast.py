"""The fast tagger's short cuts change no result."""

from functools import cache
from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paradigm.corpus.tag import fast
from spacy_paradigm.corpus.tag.chunks import ChunkSplitter
from spacy_paradigm.corpus.tag.spaces import ChunkNumbers
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.lang.rules import finish
from spacy_paradigm.lang.tags import PLAIN, UPOS
from spacy_paradigm.lang.tokens import Paragraph

PIECES = ["dog", "Haus", "US", "Dr", "can", "n't", "'s", "12", "km", *'.,:()"»«-/']
joined = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
# spaCy takes the end of "(see above):" for a sad face, and we do not.
chunks = joined.filter(lambda chunk: "):" not in chunk)


@cache
def splitters(lang):
    return ChunkSplitter(lang), spacy.blank(lang).tokenizer


@pytest.mark.parametrize("lang", ["en", "de"])
@settings(deadline=None)
@given(st.lists(chunks, max_size=20))
def test_chunks_are_split_as_spacy_splits_each(lang, given_chunks):
    ours, theirs = splitters(lang)
    assert ours(given_chunks) == [[token.text for token in theirs(c)] for c in given_chunks]


@pytest.mark.parametrize("remembered", [0, 1000])
def test_earlier_text_changes_no_reading(remembered, monkeypatch):
    def read(tagger, text):
        tokens = tagger([Paragraph(1, text)])
        return [(tokens.forms[row], tokens.lemmas[row], tokens.pos[row]) for row in tokens.ids]

    monkeypatch.setattr(fast, "MAX_CHUNKS", remembered)
    monkeypatch.setattr(fast, "BLOCK_CHUNKS", 3)
    used, new = (fast.FastTagger(installed_pack("de")) for _ in range(2))
    read(used, "Sie stellen Ein- und Ausfuhrzölle (z.B. 3,5 %) in Frage.")
    text = "Die Stellen für Ein- oder Ausgänge stellen »Mietverträge« dar."
    assert read(used, text) == read(new, text)


pieces = st.sampled_from([*"ab \t\n\xa0\u2009\u3000\x1cü語\0", "abcdefg", "x" * 31])
texts = st.lists(st.lists(pieces, max_size=12).map("".join), max_size=5)


@given(st.lists(texts, max_size=3))
def test_chunks_are_numbered_as_a_split_finds_them(calls):
    numbering, known = ChunkNumbers(), []
    for given_texts in calls:
        numbers, bounds, new = numbering.read(given_texts)
        known += new
        found = [[known[n] for n in numbers[a:b]] for a, b in pairwise(bounds)]
        assert found == [text.split() for text in given_texts]
    assert len(set(known)) == len(known)


@cache
def german_tagger():
    return fast.FastTagger(installed_pack("de"))


@pytest.mark.parametrize(
    "text, form, lemma, pos",
    [
        ("Die Leiste wird eingeblendet.", "eingeblendet", "einblenden", "VERB"),
        ("Blendet die Leiste ein.", "Blendet", "einblenden", "VERB"),
        ("Das ist im Amtsblatt bekanntzumachen.", "bekanntzumachen", "bekanntmachen", "VERB"),
        ("Er schob den Wagen hinauf.", "schob", "hinaufschieben", "VERB"),
        ("Die Regeln gelten sinngemäß.", "gelten", "gelten", "VERB"),
        ("Der Grund ist nicht bekannt.", "ist", "sein", "AUX"),
        ("Die Datei ist schreibgeschützt.", "schreibgeschützt", "schreibgeschützt", "ADJ"),
        ("Das ist nach § 139b zu tun.", "139b", "139b", "X"),
        (
            "Es gibt drei NATO-Mitgliedsländer.",
            "NATO-Mitgliedsländer",
            "NATO-Mitgliedsland",
            "NOUN",
        ),
    ],
)
def test_no_german_lemma_is_invented(text, form, lemma, pos):
    tokens = german_tagger()([Paragraph(1, text)])
    finish(tokens, "de")
    (row,) = (row for row in tokens.ids if tokens.forms[row] == form)
    assert (tokens.lemmas[row], UPOS[PLAIN[tokens.pos[row]]]) == (lemma, pos)
