"""What a definition says: its head is a more general term, and a short one is a paraphrase."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from spacy_paradigm.lang.pack import Pack
from spacy_paradigm.lang.tags import UPOS

from .collector import Collector

MAX_SENSES = 3
MAX_PARAPHRASE_WORDS = 4
_DATED = re.compile(r"obsolete|archaic|dialect|rare|veraltet|vulgar|offensive|derogatory|slur")
_ABOUT_A_WORD = re.compile(
    r"\b(form|spelling|plural|participle|synonym|abbreviation|initialism) of\b|surname|given name"
    r"|Familienname|Nachname|Vorname|Abkürzung|Plural|Schreibweise|Bezeichnung|Ausdruck",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^)]*\)|\[[^]]*\]|^[^:]{3,30}: ")
_OPENING = re.compile(
    r"^((a|an|the|any|one|to|of|several|various|certain|many|eine?|de[rm]|die|das|Art|Form|von|"
    r"(kind|type|sort|form|species|genus|member|variety|class|group|number) of) )+",
    re.IGNORECASE,
)
# Heads that say nothing about the term.
_EMPTY_HEADS = {
    *("state", "quality", "act", "one", "something", "someone", "part", "piece", "thing", "term"),
    *("name", "Teil", "Gesamtheit", "Zustand", "Eigenschaft", "Art", "Form", "Name", "Begriff"),
}
_NOT_CLOSE = "unrelated|cohyponym|holonym|meronym"


def add_definitions(
    collector: Collector, pack: Pack, entries: Iterable[tuple[str, bool, str]]
) -> None:
    """Each entry is a term, whether it is a noun, and the definition of one sense."""
    table, senses = pack.words, Counter[str]()
    assert table is not None

    def tag(word: str) -> str:
        return UPOS[min(table.pos[table.row(word), 0], len(UPOS) - 1)]

    find_heads = _german_heads if pack.lang == "de" else _english_heads
    for term, is_noun, gloss in entries:
        senses[term] += 1
        if senses[term] > MAX_SENSES or _DATED.search(gloss) or _ABOUT_A_WORD.search(gloss):
            continue
        gloss = " ".join(_ASIDE.sub("", gloss).split()).rstrip(".")
        if not gloss:
            continue
        collector.define(term, gloss)
        weight = (1 if pack.vectors.row(term) >= 0 else 0.5) / senses[term]
        clauses = [_OPENING.sub("", clause.strip()) for clause in gloss.split(";")]
        if pack.lang == "en":
            clauses[0] = clauses[0][:1].lower() + clauses[0][1:]
        for clause in clauses:
            words = clause.split()
            if (
                0 < len(words) <= MAX_PARAPHRASE_WORDS
                and "," not in clause
                and " or " not in clause
            ):
                label = "synonym" if len(words) > 1 or clauses[1:] else "synonym|hypernym"
                if term.lower() not in clause.lower() and (len(words) != 2 or clauses[1:]):
                    collector.add("definitions", term, clause, label, weight)
        words = re.findall(r"[\w-]+|[^\w\s]", clauses[0])
        if is_noun and len(words) > 1:
            heads = list(find_heads(words, tag))
            for head in heads:
                if head not in _EMPTY_HEADS:
                    collector.add("definitions", term, head, "hypernym", weight / len(heads))
            last = words[-1]
            if (
                heads
                and len(words) > 5
                and tag(last) == "NOUN"
                and last.lower() not in term.lower()
            ):
                collector.add("definitions", term, last, _NOT_CLOSE, weight / 2)


def _english_heads(words: list[str], tag: Callable[[str], str]) -> Iterator[str]:
    run = list(takewhile(lambda word: tag(word) in ("ADJ", "NOUN", "PROPN"), words))
    if run and tag(run[-1]) == "NOUN":
        yield run[-1]
        if len(run) > 1 and len(words) > 2:
            yield " ".join(run[-2:])


def _german_heads(words: list[str], tag: Callable[[str], str]) -> Iterator[str]:
    if tag(words[0]) in ("ADP", "DET"):
        # An extended attribute comes first: "aus Silber hergestellte Kette".
        run = list(takewhile(lambda word: word != ",", words))
        if len(run) > 3 and run[-1].istitle() and re.search(r"(nd|t|en)e[rs]?$", run[-2]):
            yield run[-1]
        return
    modifiers = list(takewhile(lambda word: tag(word) in ("ADJ", "ADV") or word == ",", words))
    if len(modifiers) < len(words) and tag(head := words[len(modifiers)]) == "NOUN":
        yield head
