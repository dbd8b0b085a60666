"""Gather synonyms into concepts, and order those in a hierarchy without cycles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from .links import LeftOut, Link
from .synonyms import Term, collect_terms, synonym_sets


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
        terms = collect_terms(self.links)
        uses = Counter(key for link in self.links for key in link.key)

        def preference(key: str) -> tuple[bool, int]:
            return terms[key].is_abbreviation, -uses[key]

        self.concept_of: dict[str, Concept] = {}
        for group in synonym_sets(list(terms), links):
            concept = Concept([terms[key] for key in sorted(group, key=preference)])
            self.concept_of |= dict.fromkeys(group, concept)
        self.concepts = sorted(set(self.concept_of.values()), key=lambda c: c.name.lower())

        hierarchical: list[Link] = []
        others: list[Link] = []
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
