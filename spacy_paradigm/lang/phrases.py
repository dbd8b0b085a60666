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
    leading: what a word list puts before a word to mark its class or gender: "to fail".
    plural_modifiers: plurals that stand before a head like a singular: "data type".
    attached: empty nouns that make a term together with another noun: "data type".
    numbered: nouns after which a number may end a term: "neurofibromatosis type 1".
    quantifiers: descriptive adjectives that make a term only of a singular: "multiple sclerosis".
    before_verbs: words after which a verb is likelier than the beginning of a term.
    verb_prefixes: what makes a verb of a verb with a hyphen: "re-create".
    foreign: the function words of another language, in which passages are often left.
    endings: how new words of each class and gender end, and how sure plurals do.
    gendered: for each gender, the articles that only it takes.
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
    leading: Collection[str] = ()
    plural_modifiers: Collection[str] = ()
    attached: Collection[str] = ()
    numbered: Collection[str] = ()
    quantifiers: Collection[str] = ()
    before_verbs: Collection[str] = ()
    verb_prefixes: Collection[str] = ()
    foreign: Collection[str] = ()
    endings: Mapping[str, Collection[str]] = field(default_factory=dict)
    gendered: Mapping[str, Collection[str]] = field(default_factory=dict)
    addressees: Collection[str] = ()

    @classmethod
    def of(cls, content: State) -> "PhraseRules":
        sets: State = {
            name: frozenset(value) for name, value in content.items() if type(value) is list
        }
        return cls(**content | sets)
