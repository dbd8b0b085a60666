from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.lang.phrases import PhraseRules
from spacy_paradigm.terms.places import find_places
from tests.helpers import blank_component, make_doc

letters = st.sampled_from("abc")
shapes = st.lists(st.sets(letters, min_size=1), min_size=1, max_size=3)


@given(
    st.lists(st.lists(letters, min_size=1, max_size=7), min_size=1, max_size=3),
    st.lists(st.lists(shapes, min_size=1, max_size=3), min_size=1, max_size=4),
)
def test_a_place_counts_once_with_the_first_shape_that_fits(sentences, terms):
    relations = blank_component("nl")
    relations.collect([make_doc(relations.vocab, *map(" ".join, sentences))])
    (segment,) = relations.index.segments
    keys = dict(zip(segment.types.forms.tolist(), segment.types.entry_keys.tolist(), strict=True))
    by_key = [
        [tuple(tuple(keys[w] for w in word if w in keys) for word in shape) for shape in term]
        for term in terms
    ]
    rests = [sentence[start:] for sentence in sentences for start in range(len(sentence))]
    for term, found in zip(terms, find_places(relations.index, PhraseRules(), by_key), strict=True):
        expected, places = [], found[segment]
        for position, rest in enumerate(rests):
            fit = [s for s in term if len(s) <= len(rest) and all(map(set.__contains__, s, rest))]
            expected += [(position, len(shape)) for shape in fit[:1]]
        columns = segment.positions(places.addresses), places.lengths_at(places.addresses)
        assert list(zip(*columns, strict=True)) == expected
