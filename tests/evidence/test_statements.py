import pytest

from spacy_paradigm.evidence.sentences import written
from spacy_paradigm.evidence.statements import StatementFinder
from spacy_paradigm.terms.mentions import MentionFinder


def stated(relations, text):
    """(x, label, y) of what a text states, apart from the items of its lists."""
    relations.collect([text])
    (segment,), pack = relations.index.segments, relations.classifier.pack
    starts = segment.sentences[:-1]
    mentions = MentionFinder(segment.types, pack).find(segment.tokens, starts).longest()
    texts = [text.strip() for text in written(segment, [mentions.start, mentions.stop])[0]]
    found = StatementFinder(segment.types, pack).find(segment.tokens, starts, mentions)
    return {(texts[s.x], s.label, texts[s.y]) for s in found if s.reason != "list"}


def kinds(general, *specific):
    return {(term, "hypernym", general) for term in specific}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We sell dairy products such as milk, butter (salted) and ice cream.",
            kinds("dairy products", "milk", "butter", "ice cream"),
        ),
        ("They mine iron, copper and other metals.", kinds("metals", "iron", "copper")),
        ("A sonnet is a special form of poem.", kinds("poem", "sonnet")),
        ('The trachea, also called the "windpipe", is long.', {("trachea", "synonym", "windpipe")}),
        ("The piston is a part of the engine.", {("piston", "holonym", "engine")}),
        ("A sonnet (from the Italian; see below) is a poem that rhymes.", kinds("poem", "sonnet")),
        (
            "They keep animals (such as goats (mostly young), sheep and pigs) on the hill.",
            kinds("animals", "goats", "sheep", "pigs"),
        ),
        ("We list fields such as name, group and term.", kinds("fields", "name", "group", "term")),
        ("The write buffer is a cache that holds pages.", kinds("cache", "write buffer")),
        ("They had feet like a duck.", set()),
        ("Compression is the default.", set()),
        ("Season the soup with salt.", set()),
        ("The treatment of cancer is a long process.", set()),
        ("It has symptoms such as loss of appetite.", set()),
        ("We bought tools. Such as it was, the hammer broke.", set()),
    ],
)
def test_english(english, text, expected):
    assert stated(english, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er repariert Fahrzeuge wie Autos und Busse.", kinds("Fahrzeuge", "Autos", "Busse")),
        ("Die Miete ist ein Vertrag, der viel regelt.", kinds("Vertrag", "Miete")),
        (
            "Ein Pfad ist ein aus Kurven oder Linien gebauter Zug.",
            kinds("gebauter Zug", "Pfad"),
        ),
        (
            "Im Sinne dieses Gesetzes ist Halter jede Person, die ein Tier besitzt.",
            kinds("Person", "Halter"),
        ),
        (
            "Beschäftigte im Sinne dieses Gesetzes sind Arbeiter, Beamte und Richter.",
            kinds("Beschäftigte", "Arbeiter", "Beamte", "Richter"),
        ),
        ("Als Abfälle gelten Stoffe, die niemand braucht.", kinds("Stoffe", "Abfälle")),
        ("Als Fahrzeuge gelten auch Boote und Kräne.", kinds("Fahrzeuge", "Boote", "Kräne")),
        (
            "Ein Vertrag, durch den jemand eine Sache überlässt (Miete), ist formlos.",
            kinds("Vertrag", "Miete"),
        ),
        ("Der Puffer (englisch Buffer) ist voll.", {("Puffer", "synonym", "Buffer")}),
        ("Die Insel gehört zu Dänemark.", set()),
        ("Die Karotte wird auch Möhre genannt.", {("Karotte", "synonym", "Möhre")}),
    ],
)
def test_german(german, text, expected):
    assert stated(german, text) == expected
