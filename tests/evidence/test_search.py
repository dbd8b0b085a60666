"""Search and concordance against plain, slow implementations."""

import re
from collections import Counter
from itertools import permutations

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.evidence import matches, search
from spacy_paradigm.terms.scanning import blocks_of
from tests.helpers import blank_component, make_doc

VOCAB = spacy.blank("en").vocab
# Each token is one letter of a string that a regular expression can read.
TOKENS = {"a": "a", "b": "b", "c": "c", "g": "good/ADJ", "o": "or", "n": "nor", ",": ",/PUNCT"}
LEMMAS = {letter: token.partition("/")[0] for letter, token in TOKENS.items()}
PARTS = {"or": "o", "OR?": "o?", "or|nor": "[on]", ",": ",", ",?": ",?", "*": ".", "*?": ".?"}
PARTS |= {"...": ".{0,5}", "ADJ": "g", "NOUN|nor": "[abcn]", "*or": "[on]", "a": "a"}
FILLERS = {"": "abcg", ":NOUN": "abc", ":ADJ": "g"}

corpora = st.lists(st.text(list(TOKENS), min_size=1, max_size=12), min_size=8, max_size=25)
stretches = st.lists(st.sampled_from(list(PARTS)), max_size=2)
classes = st.sampled_from(["", "", *FILLERS])
queries = st.tuples(
    stretches, classes, stretches, classes, stretches, st.sampled_from(["XY", "YX"])
)


def collected(corpus, calls=1):
    relations = blank_component()
    sentences = [" ".join(map(TOKENS.get, sentence)) for sentence in corpus]
    for call in range(calls):
        relations.collect([make_doc(VOCAB, *sentences[call::calls])])
    return relations


def typed(query):
    before, one, between, two, after, order = query
    return " ".join([*before, order[0] + one, *between, order[1] + two, *after])


def plain_search(corpus, query):
    """(x, y, sentence) for each two places that fill the query."""
    before, one, between, two, after, order = query
    left, gap, right = ("".join(map(PARTS.get, parts)) for parts in (before, between, after))
    for text in corpus:
        for i, j in permutations(range(len(text)), 2):
            if (
                i < j
                and text[i] in FILLERS[one]
                and text[j] in FILLERS[two]
                and re.fullmatch(".*" + left, text[:i])
                and re.fullmatch(gap, text[i + 1 : j])
                and re.match(right, text[j + 1 :])
            ):
                x, y = (i, j) if order == "XY" else (j, i)
                yield LEMMAS[text[x]], LEMMAS[text[y]], " ".join(map(LEMMAS.get, text))


@settings(max_examples=20)
@given(corpora, st.lists(queries, min_size=5, max_size=5), st.integers(1, 3), st.booleans())
def test_search_and_concordance_equal_a_plain_search(corpus, asked, calls, in_blocks):
    relations = collected(corpus, calls)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matches, "BLOCK_SENTENCES", 3)
        for limit in ("BLOCK_PLACES", "MAX_WAITING") * in_blocks:
            patch.setattr(search, limit, 3)
        for query in asked:
            expected, found = (
                list(plain_search(corpus, query)),
                relations.search(typed(query), terms=False),
            )
            counts = Counter(row[:2] for row in expected)
            assert {(m.x, m.y): m.count for m in found} == counts
            assert [m.count for m in found] == sorted(counts.values(), reverse=True)
            assert {(m.x, m.y, m.sentence) for m in found} <= set(expected)
            lines = relations.concordance("a", "b", pattern=typed(query))
            sentences = [sentence for *pair, sentence in expected if pair == ["a", "b"]]
            assert sorted(line.sentence for line in lines) == sorted(sentences)


@given(corpora, st.integers(1, 3))
def test_a_concordance_has_every_meeting_that_the_evidence_counts(corpus, calls):
    relations = collected(corpus, calls)
    evidence, lines = relations.evidence("a", "b"), relations.concordance("a", "b")
    assert Counter(line.pattern for line in lines) == evidence.patterns
    for line in lines:
        assert [line.sentence[slice(*chars)] for chars in (line.x_chars, line.y_chars)] == [
            "a",
            "b",
        ]
    for pattern, count in evidence.patterns.items():
        assert len(relations.concordance("a", "b", pattern=pattern)) == count
    for marker, count in evidence.markers.items():
        assert len(relations.concordance("a", "b", marker=marker)) == count
    either = sum(evidence.markers.get(name, 0) for name in ("X or Y", "Y or X"))
    assert len(relations.concordance("a", "b", marker="OR")) == either


def test_a_listed_pattern_filters_even_if_it_is_no_valid_query():
    relations = blank_component()
    relations.collect([make_doc(VOCAB, "a X b", "a or b")])
    assert [line.sentence for line in relations.concordance("a", "b", pattern="X X Y")] == ["a X b"]


@pytest.mark.parametrize(
    ("lang", "text", "pattern", "pair"),
    [
        ("en", "The soup was hot, not cold.", "X, not Y", ("hot", "cold")),
        ("en", "The soup was hot, not cold.", " X\xa0, NOT  Y. ", ("hot", "cold")),
        ("en", "A whale isn't a fish.", "X isn't a Y", ("whale", "fish")),
        ("en", "A whale isn’t a fish.", "X isn't a Y", ("whale", "fish")),
        ("en", "Whales were never fish.", "X be never Y", ("whale", "fish")),
        ("en", "She sat on the sofa (couch).", "X (Y)", ("sofa", "couch")),
        ("en", "Use the input/output here.", "X/Y", ("input", "output")),
        ("en", "Is a whale a fish?", "is a X a Y?", ("whale", "fish")),
        ("de", "Es ist weder groß noch klein.", "weder X:adj noch Y/ADJ", ("groß", "klein")),
        ("de", "Er mag weder Hunde noch Katzen.", "weder X:noun noch Y/NOUN", ("Hund", "Katze")),
        ("de", "Er mag Tiere, z. B. Hunde.", "Y, z. B. X", ("Hund", "Tier")),
        ("de", "Er mag Tiere, z. B. Hunde.", "Y, z.B. X", ("Hund", "Tier")),
        ("de", "Das sind Bücher für Kinder.", "X fu\u0308r Y", ("Buch", "Kind")),
    ],
)
def test_a_pattern_is_read_as_people_type_it(lang, text, pattern, pair):
    relations = blank_component(lang)
    relations.collect([text], fast=True)
    assert [(m.x, m.y, m.count, m.sentence) for m in relations.search(pattern)] == [
        (*pair, 1, text)
    ]


@pytest.mark.parametrize(
    ("lang", "text", "pattern", "found"),
    [
        (
            "en",
            "We take credit cards and other payment methods.",
            "X and other Y",
            "credit card/payment method",
        ),
        (
            "en",
            "He has neither a debit card nor a credit card.",
            "neither a X nor a Y",
            "debit card/credit card",
        ),
        ("en", "Take vitamin A or iron.", "X or Y", "vitamin A/iron"),
        ("en", "It has hot and cold water.", "X and Y", "hot/cold"),
        ("en", "We drank tea and cold water.", "X and Y", "tea/cold water"),
        ("en", "We drank tea and cold water.", "X and Y:ADJ", "tea/cold"),
        ("en", "The list is up-to-date or wrong.", "X or Y", "up-to-date/wrong"),
        ("en", "He saw cities such as New York.", "X such as Y:PROPN", "city/New York"),
        (
            "de",
            "Das gilt für Vereine und andere juristische Personen.",
            "X und andere Y",
            "Verein/juristische Person",
        ),
    ],
)
def test_x_and_y_are_whole_terms_in_their_citation_form(request, lang, text, pattern, found):
    relations = request.getfixturevalue({"en": "english", "de": "german"}[lang])
    relations.collect([text])
    assert [f"{m.x}/{m.y}" for m in relations.search(pattern)] == [found]
    assert [
        line.sentence for line in relations.concordance(*found.split("/"), pattern=pattern)
    ] == [text]


PHRASE_TOKENS = ["tea/NOUN", "cup/NOUN", "red/ADJ", "Rome/PROPN", "go/VERB", "the/DET", "or/CCONJ"]


@given(st.lists(st.lists(st.sampled_from(PHRASE_TOKENS), min_size=1, max_size=11), min_size=30))
def test_terms_equal_those_of_whole_sentences(corpus):
    relations = blank_component()
    relations.collect([make_doc(VOCAB, *map(" ".join, corpus))])
    words = [token.partition("/")[0] for sentence in corpus for token in sentence]
    (segment,) = relations.index.segments
    found = next(blocks_of(segment, relations.classifier.pack)).plain
    mentions = list(zip(found.start.tolist(), found.stop.tolist(), found.key % 4, strict=True))
    opening = set(segment.sentences.tolist())
    for pattern, before in ("X or Y", None), ("the X or Y", "the"):
        expected = Counter()
        for at in (n for n, word in enumerate(words) if word == "or" and not {n, n + 1} & opening):
            xs = [m for m in mentions if m[1] == at]
            xs = [m for m in xs if not before or words[m[0] - 1] == before and m[0] not in opening]
            options = [(x, y) for x in xs for y in mentions if y[0] == at + 1]
            if options:
                best = max(options, key=lambda o: (o[0][2] == o[1][2], o[1][1] - o[0][0]))
                expected[tuple(" ".join(words[start:stop]) for start, stop, _ in best)] += 1
        assert {(m.x, m.y): m.count for m in relations.search(pattern)} == expected


def test_a_very_common_pattern_has_single_words_and_says_so(monkeypatch):
    monkeypatch.setattr(search, "MAX_TERM_PLACES", 2)
    relations = blank_component()
    relations.collect([make_doc(VOCAB, *["tea/NOUN or red/ADJ wine/NOUN"] * 3)])
    with pytest.warns(UserWarning, match="single words"):
        assert relations.search("X or Y")[0].y == "red"
    assert relations.search("X or Y", terms=True)[0].y == "red wine"


def test_matches_behave_as_a_list():
    found = collected(["aob", "aob", "boc"]).search("X or Y", terms=False)
    assert (len(found), found[0].count, found[-1].y, found[5:]) == (2, 2, "c", [])
    assert found[::-1] == [found[1], found[0]] and "x='a'" in repr(found)
    with pytest.raises(IndexError):
        found[2]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("neither x nor y", "capital X and Y"),
        ("X or X or Y", "once each"),
        ("", "capital X and Y"),
        ("X:THING or Y", "one of NOUN"),
        ("X " + "or " * 40 + "Y", "more than 30 parts"),
        ("X" + " " * 2000 + "Y", "longer than 1000"),
        (None, "Expected a pattern"),
    ],
)
def test_a_bad_pattern_is_named(pattern, message):
    with pytest.raises(ParadigmError, match=message):
        collected(["aob"]).search(pattern)


def test_without_text_there_is_an_error_and_not_an_empty_answer():
    relations, pairs = blank_component(), [("a", "b", "antonym"), ("c", "d", "synonym")]
    for method, arguments in ("search", ["X Y"]), ("concordance", "ab"), ("patterns", [pairs]):
        with pytest.raises(ParadigmError, match="needs a corpus"):
            getattr(relations, method)(*arguments)
