"""A synonym file for Solr, Elasticsearch and OpenSearch."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from .links import LeftOut, Link
from .lucene import ANALYZERS, listed_words, obstacle

# A word to which the model gives more kinds than this is too general to search for.
MAX_NARROWER = 25


def to_solr(
    links: Sequence[Link],
    left_out: LeftOut,
    *,
    narrower: bool = False,
    analyzers: Collection[str] = ANALYZERS,
) -> str:
    """One explicit mapping for each written form, so that synonyms of synonyms are never merged."""
    forms: dict[str, dict[str, str]] = defaultdict(dict)
    for link in links:
        for side in link.sides():
            for form in side:
                if not obstacle(form, analyzers):
                    forms[side[0].lower()].setdefault(form.lower(), form)
    targets: dict[str, list[str]] = defaultdict(list)
    for link in _usable(links, left_out, narrower, analyzers):
        x, y = link.key
        targets[y].append(x)
        if link.label == "synonym":
            targets[x].append(y)
    rules: dict[str, dict[str, str]] = {}
    for term, others in targets.items():
        expansion = {key: form for t in (term, *others) for key, form in forms[t].items()}
        for key, form in forms[term].items():
            rules[key] = rules.get(key, {key: form}) | expansion
    return "".join(
        f"{_escape(rule[key])} => {', '.join(map(_escape, rule.values()))}\n"
        for key, rule in sorted(rules.items())
    )


def _usable(
    links: Sequence[Link], left_out: LeftOut, narrower: bool, analyzers: Collection[str]
) -> list[Link]:
    kinds = Counter(
        link.key[1]
        for link in links
        if link.label == "hypernym" and not link.checked and not _repeats_general_term(link)
    )
    usable = []
    for link in links:
        is_kind = link.label == "hypernym"
        if is_kind and not narrower:
            left_out.add(link, "with a narrower term, which --narrower adds")
        elif not is_kind and link.label != "synonym":
            left_out.add(link, f"labelled '{link.label}'")
        elif problem := obstacle(link.x, analyzers) or obstacle(link.y, analyzers):
            left_out.add(link, f"with {problem}")
        elif is_kind and _repeats_general_term(link):
            left_out.add(link, "whose narrower term contains the general one")
        elif is_kind and any(form.lower() in listed_words("generic") for form in link.sides()[1]):
            left_out.add(link, "under a generic word")
        elif is_kind and not link.checked and kinds[link.key[1]] > MAX_NARROWER:
            left_out.add(link, f"under a word with over {MAX_NARROWER} unchecked narrower terms")
        else:
            usable.append(link)
    return usable


def _repeats_general_term(link: Link) -> bool:
    """A search for wine finds red wine as it is. One for Wein does not find Rotwein."""
    specific, general = (
        [" ".join(["", *re.findall(r"\w+", form.lower()), ""]) for form in side]
        for side in link.sides()
    )
    return any(form in specific[0] for form in general)


def _escape(term: str) -> str:
    return re.sub(r"[\\,=>#]", r"\\\g<0>", term)
