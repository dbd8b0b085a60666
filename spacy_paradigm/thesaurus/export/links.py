"""The rows that are exported, and the account of those that are not."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import ParadigmError
from ...pairs.columns import ColumnNames
from ...pairs.files import Record, read_records
from ...pairs.pair import GENERAL_FIRST, INVERSE, LABELS, UNKNOWN, Pair, check_labels
from ..draft import SENTENCE_SEPARATOR, VARIANT_SEPARATOR

MIN_SCORE = 0.9
EXAMPLES = 3


@dataclass(frozen=True)
class Link:
    """A row, with the general word or the whole as y. `sentences` holds (text, source) pairs."""

    x: str
    y: str
    label: str
    pos: str | None = None
    score: float = 1.0
    checked: bool = False
    reason: str = ""
    sentences: tuple[tuple[str, str], ...] = ()
    x_variants: tuple[str, ...] = ()
    y_variants: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.x.lower(), self.y.lower()

    def sides(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Each term, followed by its variants."""
        return (self.x, *self.x_variants), (self.y, *self.y_variants)

    def swapped(self) -> "Link":
        turned = replace(self, x=self.y, y=self.x, label=INVERSE.get(self.label, self.label))
        return replace(turned, x_variants=self.y_variants, y_variants=self.x_variants)


class LeftOut:
    """Rows by the reason that they are not in the export."""

    def __init__(self) -> None:
        self.rows: dict[str, list[Link]] = defaultdict(list)

    def __len__(self) -> int:
        return sum(map(len, self.rows.values()))

    def add(self, link: Link, reason: str) -> None:
        self.rows[reason].append(link)

    def lines(self) -> list[str]:
        return [
            f"Left out {len(links):,} {'rows' if links[1:] else 'row'} {reason}: "
            + ", ".join(f"{link.x} / {link.y}" for link in links[:EXAMPLES])
            + (", ..." if links[EXAMPLES:] else "")
            for reason, links in self.rows.items()
        ]


def read_links(path: Path, encoding: str = "utf-8", columns: ColumnNames = None) -> list[Link]:
    """A row without a score is certain, and so is a checked one."""
    records = read_records(path, encoding, columns)
    pairs = [record.pair(labelled=True) for record in records]
    pairs = check_labels(pairs, [record.where for record in records])
    return [_link(record, pair) for record, pair in zip(records, pairs, strict=True)]


def _link(record: Record, pair: Pair) -> Link:
    score = 1.0 if record.checked else record.number("score", 1)
    if score > 1:
        raise ParadigmError(f"{record.where}: the score {score:g} is above 1.")
    texts, sources = (
        record.row.get(column, "").split(SENTENCE_SEPARATOR) for column in ("sentence", "source")
    )
    if len(texts) != len(sources):
        # Statutes have the separator in their own text.
        texts, sources = [SENTENCE_SEPARATOR.join(texts)], [", ".join(sources)]
    link = Link(
        pair.x,
        pair.y,
        str(pair.label),
        pair.pos,
        score,
        record.checked,
        record.row.get("reason", ""),
        tuple((text, source) for text, source in zip(texts, sources, strict=True) if text),
        _variants(record, "x", pair.x),
        _variants(record, "y", pair.y),
    )
    return link.swapped() if link.label in GENERAL_FIRST else link


def _variants(record: Record, side: str, term: str) -> tuple[str, ...]:
    """A person who types another term into a row leaves the old one's variants behind."""
    cells = record.row.get(f"{side}_variants", "").split(VARIANT_SEPARATOR)
    variants = tuple(filter(None, map(str.strip, cells)))
    lemma = record.row.get(f"{side}_lemma") or term
    is_same = any(_is_inflection(term.lower(), known.lower()) for known in (lemma, *variants))
    return variants if is_same else ()


def _is_inflection(one: str, other: str) -> bool:
    """Whether the two differ at most in an ending, as data and datum do."""
    shared = len(os.path.commonprefix([one, other]))
    return one == other or shared >= max(3, len(one) - 2, len(other) - 2)


def select(
    links: list[Link], min_score: float, left_out: LeftOut, *, checked_only: bool = False
) -> list[Link]:
    """One row for each pair, the most trusted first. Those labelled unrelated are among them."""
    chosen: dict[frozenset[str], list[Link]] = defaultdict(list)
    kept = []
    for link in sorted(links, key=lambda link: (not link.checked, -link.score)):
        rivals = chosen[frozenset(link.key)]
        if checked_only and not link.checked:
            left_out.add(link, "without a mark in 'checked'")
        elif link.label == UNKNOWN:
            left_out.add(link, f"labelled '{UNKNOWN}'")
        elif link.score < min_score:
            left_out.add(link, f"with a score below {min_score:g}")
        elif link.key[0] == link.key[1]:
            left_out.add(link, "with one term twice")
        elif any(_overrules(rival, link) for rival in rivals):
            left_out.add(link, "whose pair has a row that is at least as sure")
        else:
            rivals.append(link)
            kept.append(link)
    return kept


def _overrules(first: Link, second: Link) -> bool:
    if first.pos and second.pos and first.pos != second.pos:
        return False
    if first.label in LABELS and second.label in LABELS:
        return True
    # A person may give a pair a label of their own besides one of ours.
    return first.checked > second.checked or (first.key, first.label) == (second.key, second.label)
