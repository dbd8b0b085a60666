"""The terms of the rows, and the sets of them that mean one thing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from .links import Link

# With these reasons, a row's two terms are ways of writing one.
SAME_TERM = ("abbreviation", "variant")
MAX_EXAMPLES = 3


@dataclass
class Term:
    text: str
    pos: str | None = None
    is_abbreviation: bool = False
    # Other written forms, by their lower case. None is a term itself.
    variants: dict[str, str] = field(default_factory=dict)
    # Sentences that have the term, each with its source.
    examples: dict[str, str] = field(default_factory=dict)


def collect_terms(links: Sequence[Link]) -> dict[str, Term]:
    terms: dict[str, Term] = {}
    for link in links:
        for forms in link.sides():
            term = terms.setdefault(forms[0].lower(), Term(forms[0]))
            term.pos = term.pos or link.pos
            term.variants |= {form.lower(): form for form in forms[1:]}
            for text, source in link.sentences if len(term.examples) < MAX_EXAMPLES else ():
                if any(form.lower() in text.lower() for form in forms):
                    term.examples[text] = source
        if link.label == "synonym" and link.reason == "abbreviation":
            terms[min(link.key, key=len)].is_abbreviation = True
    for term in terms.values():
        term.variants = {key: form for key, form in term.variants.items() if key not in terms}
    return terms


def synonym_sets(keys: list[str], links: Sequence[Link]) -> list[list[str]]:
    """Complete linkage: two sets merge only if each term of one is a synonym of each of the other.

    So bank joins shore or lender, but never both. A short form counts as its long form.
    """
    long_forms = defaultdict(set)
    for link in links:
        if link.label == "synonym" and link.reason in SAME_TERM:
            short, long = sorted(link.key, key=lambda key: (len(key), key))
            long_forms[short].add(long)

    def meaning(key: str) -> str:
        # A short form with several long ones is a word of several senses, like any other.
        while len(long_forms.get(key, ())) == 1:
            (key,) = long_forms[key]
        return key

    meanings = {key: meaning(key) for key in keys}
    synonyms = [link.key for link in links if link.label == "synonym"]
    alike = {frozenset(map(meanings.get, pair)) for pair in synonyms}
    apart = {frozenset(link.key) for link in links if link.label != "synonym"}

    def fit(one: str, other: str) -> bool:
        both = frozenset((meanings[one], meanings[other]))
        return (len(both) == 1 or both in alike) and frozenset((one, other)) not in apart

    sets = {key: [key] for key in keys}
    for x, y in sorted(synonyms, key=lambda pair: meanings[pair[0]] != meanings[pair[1]]):
        if sets[x] is not sets[y] and all(fit(*pair) for pair in product(sets[x], sets[y])):
            merged = sets[x] + sets[y]
            sets |= dict.fromkeys(merged, merged)
    return [group for key, group in sets.items() if key == group[0]]
