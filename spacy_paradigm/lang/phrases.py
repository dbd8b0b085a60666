"""How a language builds terms of several words."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..util.storage import State


@dataclass(frozen=True)
class PhraseRules:
    """The content of a pack's `phrases.json`.

    noun_modifiers: whether a noun may stand before the head, as in "write buffer".
    declined: the adjective's ending for each gender of the head, where adjectives agree with it.
    links: words after which a phrase goes on behind its head: "loss of appetite".
    generic: adjectives that never make a term of a noun: "other", "following".
    descriptive: generic adjectives that make a term now and then: "small intestine".
    passive_endings: those of the participles that do so without an article: "delayed puberty".
    joining, articles: the links, and what may follow them, by which a corpus's terms are found.
    indefinite: the articles of "a cat is an animal".
    empty: nouns that are no terms, as they only link others: "a kind of".
    addressees: words that follow an imperative, where its capital makes it look like a noun.
    """

    noun_modifiers: bool = False
    declined: Mapping[str, str] = field(default_factory=dict)
    participle_endings: Collection[str] = ()
    possessives: Collection[str] = ()
    reflexives: Collection[str] = ()
    coordinators: Collection[str] = ()
    links: Collection[str] = ()
    generic: Collection[str] = ()
    descriptive: Collection[str] = ()
    passive_endings: Collection[str] = ()
    joining: Collection[str] = ()
    articles: Collection[str] = ()
    indefinite: Collection[str] = ()
    empty: Collection[str] = ()
    addressees: Collection[str] = ()

    @classmethod
    def of(cls, content: State) -> "PhraseRules":
        sets: State = {
            name: frozenset(value) for name, value in content.items() if type(value) is list
        }
        return cls(**content | sets)
