"""Draw labelled pairs from an ontology in the OBO format, for `benchmarks.terms domain`.

    python -m benchmarks.ontology ONTOLOGY > PAIRS

A quarter are exact synonyms. A quarter are is-a, one or two links apart and in either order. The
others are siblings, and terms with a common grandparent.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import typer
from smart_open import open as open_compressed

from spacy_paradigm.pairs.files import write_table
from spacy_paradigm.pairs.pair import Pair

QUARTER = 250
# Longer names are descriptions that nobody writes in a text.
_TERM = re.compile(r"[A-Za-z-]+( [A-Za-z-]+){0,2}")


def values(stanza: str, pattern: str) -> list[str]:
    return re.findall(f"^{pattern}", stanza, re.MULTILINE)


def main(ontology: Path) -> None:
    with open_compressed(ontology, encoding="utf-8") as file:
        stanzas = [s for s in file.read().split("\n\n") if s.startswith("[Term]")]
    current = {values(s, r"id: (\S+)")[0]: s for s in stanzas if "is_obsolete: true" not in s}
    names = {key: values(stanza, "name: (.+)")[0] for key, stanza in current.items()}
    parents = {k: [p for p in values(s, r"is_a: (\S+)") if p in names] for k, s in current.items()}
    children = defaultdict(list)
    for key in names:
        for parent in parents[key]:
            children[parent].append(key)

    random, rows = Random(0), defaultdict(list)
    for key, name in names.items():
        for synonym in values(current[key], r'synonym: "(.+?)" EXACT'):
            rows["synonym"].append(Pair(name, synonym, "synonym"))
        grandparents = [above for parent in parents[key] for above in parents[parent]]
        for above in parents[key] + grandparents:
            pair = Pair(name, names[above], "hypernym")
            rows["is-a"].append(random.choice([pair, pair.swapped()]))
        for parent in parents[key]:
            rows["sibling"].append(Pair(name, names[random.choice(children[parent])], "other"))
        for grandparent in grandparents:
            uncle = random.choice(children[grandparent])
            if uncle not in parents[key] and children[uncle]:
                rows["cousin"].append(Pair(name, names[random.choice(children[uncle])], "other"))
    drawn = []
    for pairs in rows.values():
        usable = [p for p in pairs if all(map(_TERM.fullmatch, p[:2])) and p.x != p.y]
        drawn += random.sample(usable, min(QUARTER, len(usable)))
    write_table(sys.stdout, ["x", "y", "label"], (pair[:3] for pair in drawn))


if __name__ == "__main__":
    typer.run(main)
