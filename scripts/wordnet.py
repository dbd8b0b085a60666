"""Read WordNet 3.0 and the German Wiktionary words that are linked to its synsets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from spacy_paradigm.pairs.pair import Pair

FILES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ"}
ORIGINS = {"en": "wordnet", "de": "wordnet,wiktionary"}


@dataclass
class Synset:
    """`words` maps each word to the rank of this sense among its senses, from 1."""

    pos: str
    semantic_class: int
    words: dict[str, int]
    gloss: str
    pointers: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    word_links: list[tuple[str, str, str]] = field(default_factory=list)


def read_wordnet(corpora: Path, lang: str, *, adverbs: bool = False) -> dict[str, Synset]:
    """Synsets by their Open Multilingual Wordnet names, such as 00002098-a."""
    synsets, links = {}, []
    for suffix, pos in (FILES | ({"adv": "ADV"} if adverbs else {})).items():
        ranks = {}
        for fields, _ in _records(corpora / "wordnet" / f"index.{suffix}"):
            for rank, offset in enumerate(fields[-int(fields[2]) :], 1):
                ranks[fields[0], offset] = rank
        for fields, gloss in _records(corpora / "wordnet" / f"data.{suffix}"):
            end = 4 + 2 * int(fields[3], 16)
            words = [re.sub(r"\(\w+\)$", "", word) for word in fields[4:end:2]]
            senses = {w.replace("_", " "): ranks[w.lower(), fields[0]] for w in words}
            synset = Synset(pos, int(fields[1]), senses, gloss)
            synsets[f"{fields[0]}-{fields[2].replace('s', 'a')}"] = synset
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                symbol, offset, letter, which = fields[at : at + 4]
                if adverbs or letter != "r":
                    target = f"{offset}-{letter.replace('s', 'a')}"
                    synset.pointers[symbol].append(target)
                    if which != "0000":
                        links.append(
                            (synset, symbol, target, int(which[:2], 16), int(which[2:], 16))
                        )
    if lang == "de":
        _translate(synsets, corpora / "extended_omw" / "wikt" / "wn-wikt-deu.tab")
    else:
        for synset, symbol, target, source, goal in links:
            x, y = list(synset.words)[source - 1], list(synsets[target].words)[goal - 1]
            synset.word_links.append((symbol, x, y))
    return synsets


def _records(path: Path) -> Iterator[tuple[list[str], str]]:
    """Each line's fields, and its definition without the examples."""
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):
            fields, _, gloss = line.partition(" | ")
            yield fields.split(), gloss.split(";")[0].strip()


def _translate(synsets: dict[str, Synset], path: Path) -> None:
    # The links give no sense order, so a sense is as prominent as it is for its English words.
    ranks = {name: min(synset.words.values()) for name, synset in synsets.items()}
    for synset in synsets.values():
        synset.words = {}
    for line in path.read_text("utf-8").splitlines():
        name, *rest = line.split("\t")
        if name in synsets and rest[0].endswith("lemma") and re.fullmatch(r"[^\W\d]+", rest[1]):
            synsets[name].words[rest[1]] = ranks[name]
    for synset in synsets.values():
        opposites = [y for name in synset.pointers.get("!", ()) for y in synsets[name].words]
        synset.word_links = [("!", x, y) for x in synset.words for y in opposites]


def related_pairs(synsets: dict[str, Synset], lang: str, max_rank: int) -> list[Pair]:
    """The synonyms, antonyms and direct hypernyms among senses of at most the given rank."""
    pairs = []
    for synset in synsets.values():
        words = [word for word, rank in synset.words.items() if rank <= max_rank]
        found = [(x, y, "synonym") for x, y in combinations(words, 2)]
        found += [(x, y, "antonym") for symbol, x, y in synset.word_links if symbol == "!"]
        for name in synset.pointers.get("@", ()):
            general = [word for word, rank in synsets[name].words.items() if rank <= max_rank]
            found += [(x, y, "hypernym") for x in words for y in general]
        pairs += [Pair(*row, synset.pos, 1, ORIGINS[lang]) for row in found]
    return [pair for pair in pairs if pair.x.lower() != pair.y.lower()]
