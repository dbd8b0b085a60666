"""Join WordNet, OpenThesaurus and the model-labelled lists into one lexicon."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

import typer

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.lexicon import LexiconBuilder
from spacy_paradigm.lang.pack import DATA
from spacy_paradigm.pairs.lexicon import add_pairs
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.util.storage import write_state

from ..downloads import nltk_corpora
from ..term_lists import word_list_lines
from ..wordnet import ORIGINS, Synset, read_wordnet

THESAURUS = Path("/usr/share/mythes/th_de_DE_v2.dat")
# Dictionaries hold many rare senses, so their edges weigh less than the lists of everyday ones.
DICTIONARY_WEIGHT = 0.8
_MARKED = re.compile(
    r"derb|vulg|veralt|fig\.|regional|österr|schweiz|Jargon|ironisch|scherz|selten"
)


@dataclass(frozen=True)
class Line:
    """One line of a model-labelled list."""

    kind: str
    pos: str
    left: tuple[str, ...]
    right: tuple[str, ...]

    def pairs(self) -> list[Pair]:
        rows = []
        if self.kind == "synonyms":
            rows = [(*words, "synonym") for words in combinations(self.left, 2)]
        elif self.kind == "categories":
            rows = [(*words, "hypernym") for words in product(self.right, self.left)]
            rows += [(*words, "cohyponym") for words in combinations(self.right, 2)]
        else:
            label = "antonym" if self.kind == "antonyms" else "unrelated"
            rows = [(*words, label) for words in product(self.left, self.right)]
        return [Pair(*row, self.pos, 1, "model-labelled") for row in rows if row[0] != row[1]]


def read_lists(lang: str) -> list[Line]:
    return [Line(*fields) for fields in word_list_lines(lang)]


def add_lists(builder: LexiconBuilder, lines: list[Line]) -> None:
    builder.origins.add("model-labelled")
    for line in lines:
        if line.kind == "synonyms":
            for word in line.left:
                builder.add_sense(word, line)
        else:
            add_pairs(builder, (pair for pair in line.pairs() if pair.label != "cohyponym"))
        if line.kind == "categories":
            # Members of one line are closer than others that share a general word.
            for word in line.right:
                builder.link("similar", ("word", word.lower()), line)


def add_wordnet(builder: LexiconBuilder, synsets: dict[str, Synset], lang: str) -> None:
    builder.origins.update(ORIGINS[lang].split(","))
    graphs = {"@": "parents", "&": "similar", "^": "similar", "$": "similar", "!": "opposites"}
    for name, synset in synsets.items():
        if "@i" in synset.pointers:
            continue
        for word, rank in synset.words.items():
            # Latin names and long phrases would take a third of the space.
            if word.count(" ") < 2 and (word.islower() or " " not in word):
                builder.add_sense(word, name, DICTIONARY_WEIGHT * rank**-0.5)
        for symbol, graph in graphs.items():
            for target in synset.pointers.get(symbol, ()):
                builder.link(graph, name, target)
        for symbol, x, y in synset.word_links:
            if symbol in ("!", "+", "\\") and x != y:
                graph, weight = ("antonyms", 1) if symbol == "!" else ("associated", 0.5)
                builder.link_words(graph, x, y, weight * DICTIONARY_WEIGHT)


def read_thesaurus(
    path: Path, *, phrases: bool = False
) -> dict[tuple[str, ...], tuple[dict[str, float], set[str]]]:
    """Each set of synonyms, with a weight for each member and its more general words."""
    if not path.exists():
        raise ParadigmError(f"{path} is missing. Debian's package mythes-de installs it.")
    shape = r"[^\W\d]+" + (r"([- ][^\W\d]+){0,2}" if phrases else r"(-[^\W\d]+)?")
    # The file repeats each set under each of its words.
    sets: dict[tuple[str, ...], tuple[dict[str, float], set[str]]] = {}
    for line in dict.fromkeys(path.read_text("utf-8").splitlines()):
        if line.startswith("-|"):
            members, general = {}, set()
            for term in line.split("|")[1:]:
                word = re.sub(r"\([^)]*\)", "", term).strip()
                if not re.fullmatch(shape, word):
                    continue
                if "(Oberbegriff)" in term:
                    general.add(word)
                elif "(Antonym)" not in term and "(Unterbegriff)" not in term:
                    members[word] = 0.5 if _MARKED.search(term) else 0.8 if "ugs." in term else 1
            sets.setdefault(tuple(sorted(members)), (members, set()))[1].update(general)
    return sets


def add_thesaurus(builder: LexiconBuilder, path: Path) -> None:
    builder.origins.add("openthesaurus")
    sets = read_thesaurus(path)
    senses = Counter(word for name in sets for word in name)
    containing = defaultdict(list)
    for name in sets:
        for word in name:
            containing[word].append(name)
    for name, (members, general) in sets.items():
        for word, weight in members.items():
            weight *= senses[word] ** -0.25 * max(1, len(name) / 4) ** -0.2
            builder.add_sense(word, name, DICTIONARY_WEIGHT * weight)
        parents = {p for word in general for p in containing[word] if general.issuperset(p)}
        for parent in sorted(parents):
            if not any(set(parent) < set(other) for other in parents):
                builder.link("parents", name, parent)


def make_builder(lang: str, lines: list[Line], thesaurus: Path = THESAURUS) -> LexiconBuilder:
    builder = LexiconBuilder()
    add_lists(builder, lines)
    add_wordnet(builder, read_wordnet(nltk_corpora(), lang), lang)
    if lang == "de":
        add_thesaurus(builder, thesaurus)
    return builder


def main(lang: str, thesaurus: Path = THESAURUS, folder: Path | None = None) -> None:
    lexicon = make_builder(lang, read_lists(lang), thesaurus).build()
    write_state((folder or DATA / lang) / "lexicon.bin", lexicon.state)
    print(f"{lang}: {len(lexicon.state['keys']):,} words")


if __name__ == "__main__":
    typer.run(main)
