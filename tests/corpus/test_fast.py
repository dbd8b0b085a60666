"""The fast tagger's short cuts change no result."""

from functools import cache

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paradigm.corpus.tag import fast
from spacy_paradigm.corpus.tag.chunks import ChunkSplitter
from spacy_paradigm.lang.pack import installed_pack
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
