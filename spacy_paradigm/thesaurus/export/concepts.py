"""Gather synonyms into concepts, and order those in a hierarchy without cycles."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import product

from .links import LeftOut, Link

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


@dataclass(eq=False)
class Concept:
    """The first term is the preferred one. `links` leads to concepts outside the hierarchy."""

    terms: list[Term]
    broader: list["Concept"] = field(default_factory=list)
    narrower: list["Concept"] = field(default_factory=list)
    links: list[tuple[str, "Concept"]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.terms[0].text


class Thesaurus:
    """Every term belongs to one concept. Of two links in conflict, the earlier one stays."""

    def __init__(self, links: Sequence[Link], left_out: LeftOut) -> None:
        self.links = [link for link in links if link.label != "unrelated"]
        terms = _terms(self.links)
        uses = Counter(key for link in self.links for key in link.key)

        def preference(key: str) -> tuple[bool, int]:
            return terms[key].is_abbreviation, -uses[key]

        self.concept_of: dict[str, Concept] = {}
        for group in _synonym_sets(list(terms), links):
            concept = Concept([terms[key] for key in sorted(group, key=preference)])
            self.concept_of |= dict.fromkeys(group, concept)
        self.concepts = sorted(set(self.concept_of.values()), key=lambda c: c.name.lower())

        hierarchical, others = [], []
        for link in links:
            if link.label == "unrelated":
                left_out.add(link, "labelled 'unrelated'")
            elif self.ends(link)[0] is not self.ends(link)[1]:
                (hierarchical if link.label == "hypernym" else others).append(link)
            elif link.label != "synonym":
                left_out.add(link, "between two terms of one concept")
        above = self._build_hierarchy(hierarchical, left_out)
        for link in others:
            x, y = self.ends(link)
            # SKOS, S27: `related` is disjoint with `broaderTransitive`.
            if link.label in ("antonym", "cohyponym", "holonym") and (
                y in above[x] or x in above[y]
            ):
                left_out.add(link, "between a concept and one above it")
            else:
                x.links.append((link.label, y))

    def ends(self, link: Link) -> tuple[Concept, Concept]:
        return self.concept_of[link.key[0]], self.concept_of[link.key[1]]

    def _build_hierarchy(self, links: list[Link], left_out: LeftOut) -> "dict[Concept, _Ancestors]":
        parents: dict[Concept, dict[Concept, None]] = {concept: {} for concept in self.concepts}
        has_children, accepted = set(), []
        for link in links:
            child, parent = self.ends(link)
            if child in has_children and _leads_up(parents, parent, child):
                left_out.add(link, "that would close a cycle")
            else:
                parents[child][parent] = None
                has_children.add(parent)
                accepted.append(link)
        numbers = {concept: number for number, concept in enumerate(has_children)}
        above: dict[Concept, _Ancestors] = {}
        for concept in TopologicalSorter(parents).static_order():
            higher = _Ancestors(numbers)
            for parent in parents[concept]:
                higher.bits |= above[parent].bits
            concept.broader = [parent for parent in parents[concept] if parent not in higher]
            higher.bits |= sum(1 << numbers[parent] for parent in concept.broader)
            above[concept] = higher
        for concept in self.concepts:
            for parent in concept.broader:
                parent.narrower.append(concept)
        for link in accepted:
            if self.ends(link)[1] not in self.ends(link)[0].broader:
                left_out.add(link, "that the rest of the hierarchy implies")
        return above


@dataclass
class _Ancestors:
    """A set of concepts as the bits of a number, which stays small in a deep hierarchy."""

    numbers: dict[Concept, int]
    bits: int = 0

    def __contains__(self, concept: Concept) -> bool:
        return concept in self.numbers and bool(self.bits >> self.numbers[concept] & 1)


def _leads_up(parents: dict[Concept, dict[Concept, None]], start: Concept, goal: Concept) -> bool:
    seen, level = {start}, {start}
    while level and goal not in level:
        level = {parent for concept in level for parent in parents[concept]} - seen
        seen |= level
    return bool(level)


def _terms(links: Sequence[Link]) -> dict[str, Term]:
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


def _synonym_sets(keys: list[str], links: Sequence[Link]) -> list[list[str]]:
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
