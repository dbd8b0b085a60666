"""Distil the word table behind fast tagging from what the real tagger makes of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import typer
from spacy.lookups import load_lookups

from spacy_paradigm.corpus.read.folders import list_files
from spacy_paradigm.corpus.read.sources import ReadOptions, open_source, read_pieces
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.corpus.workers import Tagger, read_tokens
from spacy_paradigm.lang.lexicon import Lexicon
from spacy_paradigm.lang.pack import DATA, Pack
from spacy_paradigm.lang.tags import CODES, N_CODES, PARTICLE, WORD_CLASS
from spacy_paradigm.lang.tokens import Tokens
from spacy_paradigm.lang.wordtable import MAX_READINGS, REPAIRED, edit_between, ending_keys
from spacy_paradigm.util.arrays import Array, Strings
from spacy_paradigm.util.storage import write_state

OWN_CONTEXTS = 600
# A form this frequent is always kept. A rarer one is kept if it is in the lexicon, or if its ending
# would mislead.
FREQUENT, RARE = 15, 3
MIN_SHARE = 0.02
MIN_ENDING_FORMS = 12
SINGULAR_ARTICLES = "ein eine einem einen einer eines das dem im zum zur am vom"
_NO_UMLAUT = str.maketrans("äöüÄÖÜ", "aouAOU")

Readings = Counter[tuple[int, tuple[bool, int, str]]]


def tagged(paths: list[Path], lang: str) -> Iterator[Tokens]:
    # With no word table, since the earlier one's repairs would hide the tagger's faults.
    tagger = Tagger(Pack(lang, {}), DEFAULT_MODELS[lang])
    for path in list_files(paths, DATA):
        for piece in read_pieces(open_source(path, str(path), lang, ReadOptions())):
            yield read_tokens([piece], tagger)


def find_repairs(counts: Counter[tuple[str, str, int]]) -> dict[str, str]:
    """Noun lemmas that are hardly ever written as a word, with the real noun that they miss."""
    lemmas, written = Counter[str](), Counter[str]()
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, lemma, pos), count in counts.items():
        if pos == CODES["NOUN"]:
            lemmas[lemma] += count
            written[form] += count * (form == lemma)
            forms[lemma][form] += count
    anywhere = Counter[str]()
    for (form, _, _), count in counts.items():
        anywhere[form] += count
    repairs = {}
    for lemma, count in lemmas.items():
        if count >= 3 and anywhere[lemma] < 0.05 * count and lemma.isalpha():
            form = forms[lemma].most_common(1)[0][0]
            stem = form[:-1] if form[-1] in "nse" else form
            best = max([lemma + "e", stem, form, lemma.capitalize()], key=written.__getitem__)
            # A compound that was only seen in the plural still ends in a real noun.
            heads = (lemma[cut:].capitalize() for cut in range(3, len(lemma) - 3))
            if all(written[head] < 50 for head in heads) and written[best] >= max(3, count / 20):
                repairs[lemma] = best
    return repairs


def listed_lemmas(counts: Mapping[str, float]) -> dict[str, str]:
    """What spaCy's German table gives for the counted words, less its old spelling with ß."""
    table = load_lookups("de", ["lemma_lookup"]).get_table("lemma_lookup")
    return {
        word: max(table[word], table[word].replace("ß", "ss"), key=lambda w: counts.get(w, 0))
        for word in counts
        if word in table
    }


def find_plurals(
    forms: list[str], texts: list[tuple[Array, Array, Array]], lexicon: Lexicon
) -> dict[str, str]:
    """German plurals, which the tagger often takes for lemmas, with their singulars.

    A plural never follows a singular article, and spaCy's lemma table must name its singular.
    """
    article = np.array([form in SINGULAR_ARTICLES.split() for form in forms])
    total, singular = np.zeros((2, len(forms)))
    for ids, pos, _ in texts:
        nouns = np.flatnonzero(pos == CODES["NOUN"])
        before = nouns - 1 - (pos[nouns - 1] == CODES["ADJ"])
        total += np.bincount(ids[nouns], minlength=len(forms))
        singular += np.bincount(ids[nouns], article[ids[before]], len(forms))
    shares = {f: s / n for f, s, n in zip(forms, singular, total, strict=True) if n >= RARE}
    counts, plurals = dict(zip(forms, total, strict=True)), {}
    lemmas = listed_lemmas(counts)
    for form, share in shares.items():
        # Kosten is a word of its own.
        if share <= 0.02 and form in lemmas and form not in lexicon:
            lemma = lemmas[form]
            if shares.get(lemma, 0) >= 0.1 and counts[lemma] >= counts[form] / 10:
                plurals[form] = lemma
    return plurals


def find_headwords(counts: Counter[tuple[str, str, int]], lexicon: Lexicon) -> dict[str, str]:
    """Lemmas that are no words, with the dictionary word that was cut short: Gurk for Gurke."""
    written, made = Counter[str](), Counter[tuple[str, str]]()
    for (form, lemma, pos), count in counts.items():
        written[form] += count * (pos != CODES["PROPN"])
        if REPAIRED[pos] and form != lemma:
            word = form.lower() if lemma.islower() else form
            made[lemma, word] += count
            if pos == CODES["NOUN"] and word.endswith("en"):
                made[lemma, word[:-1]] += count
    return {
        lemma: word
        for (lemma, word), count in reversed(made.most_common())
        if written[lemma] <= count / 10 and written[word] and word in lexicon
        if lemma not in lexicon
    }


def find_unlemmatised(counts: Counter[tuple[str, str, int]], lexicon: Lexicon) -> dict[str, str]:
    """German forms that the tagger leaves as lemmas, with their headwords: schlief, Wölfe."""
    classes: dict[str, Counter[int]] = defaultdict(Counter)
    for (_, lemma, pos), count in counts.items():
        if REPAIRED[pos]:
            classes[lemma][WORD_CLASS[pos]] += count
    lemmas, found = listed_lemmas({w: seen.total() for w, seen in classes.items()}), {}
    for form, seen in classes.items():
        headword, (word_class, count) = lemmas.get(form, form), seen.most_common(1)[0]
        if headword == form or headword not in classes or headword not in lexicon:
            continue
        # A participle is an adjective of its own, so both must be of one class.
        usual_class, usual = classes[headword].most_common(1)[0]
        alike = usual_class == word_class and count >= 0.9 * seen.total() and usual >= count / 2
        # The lexicon lists some plurals. An umlaut tells them from words such as Kosten.
        plain = form.translate(_NO_UMLAUT)
        plural = form.istitle() and form != plain and plain.startswith(headword)
        if alike and (plural or form not in lexicon):
            found[form] = headword
    return found


def table_rows(forms: dict[str, Readings], lexicon: Lexicon) -> dict[str, Readings]:
    """The readings of the endings, and of the forms that need a row of their own."""
    endings: dict[str, Readings] = defaultdict(Counter)
    for form, readings in forms.items():
        # Unknown words resemble the rare ones.
        if (total := readings.total()) < 5 * FREQUENT:
            for key in ending_keys(form):
                for (pos, edit), count in readings.items():
                    fits = edit[1] <= len(key) - 2
                    endings[key][pos, edit if fits else (edit[0], 0, "")] += count / total  # type: ignore[assignment]
    rows = {key: r for key, r in sorted(endings.items()) if r.total() >= MIN_ENDING_FORMS}
    for form, readings in sorted(forms.items()):
        guess = next((rows[key] for key in ending_keys(form) if key in rows), readings)
        misleads = guess.most_common(1)[0][0] != readings.most_common(1)[0][0]
        if readings.total() >= (2 if form in lexicon else RARE if misleads else FREQUENT):
            rows[form] = readings
    return rows


def neighbour_tables(texts: list[tuple[Array, Array, Array]], n_contexts: int) -> list[Array]:
    """log P(context | part of speech), on the left and on the right."""
    tables = np.full((2, n_contexts, N_CODES), 0.5)
    for contexts, pos, starts in texts:
        np.add.at(tables[0], (np.where(starts, 0, np.roll(contexts, 1)), pos), 1)
        np.add.at(tables[1], (np.where(np.roll(starts, -1), 0, np.roll(contexts, -1)), pos), 1)
    return list(np.log(tables / tables.sum(axis=1, keepdims=True)).astype(np.float32))


def main(lang: str, corpus: list[Path], folder: Path | None = None) -> None:
    folder = folder or DATA / lang
    counts, numbers, texts = Counter[tuple[str, str, int]](), {}, []  # type: ignore[var-annotated]
    for tokens in tagged(corpus, lang):
        types = zip(tokens.forms, tokens.lemmas, tokens.pos, strict=True)
        for key, count in zip(types, np.bincount(tokens.ids).tolist(), strict=True):
            counts[key] += count
        ids = np.array([numbers.setdefault(form, len(numbers)) for form in tokens.forms], np.int32)
        texts.append((ids[tokens.ids], np.array(tokens.pos, np.uint8)[tokens.ids], tokens.starts))
    repairs, lexicon = {}, Pack.in_folder(lang, folder).lexicon
    if lang == "de":
        plurals = find_plurals(list(numbers), texts, lexicon)
        repairs = {bad: plurals.get(good, good) for bad, good in find_repairs(counts).items()}
        repairs |= plurals | find_headwords(counts, lexicon)
        inflected = find_unlemmatised(counts, lexicon)
        repairs = inflected | {bad: inflected.get(good, good) for bad, good in repairs.items()}
    forms: dict[str, Readings] = defaultdict(Counter)
    for (form, lemma, pos), count in counts.items():
        if form and " " not in form:
            lemma = repairs.get(lemma, lemma) if REPAIRED[pos] else lemma
            forms[form][pos, edit_between(form, lemma)] += count
    rows = table_rows(forms, lexicon)
    edits: dict[tuple[bool, int, str], int] = {}
    table = np.zeros((2, len(rows), MAX_READINGS), np.uint16)
    scores = np.full((len(rows), MAX_READINGS), -np.inf, np.float16)
    for row, readings in enumerate(rows.values()):
        for place, ((pos, edit), count) in enumerate(readings.most_common(MAX_READINGS)):
            if not place or pos == PARTICLE or count >= MIN_SHARE * readings.total():
                table[:, row, place] = pos, edits.setdefault(edit, len(edits))
                scores[row, place] = np.log(count)
    # A frequent form is a context of its own. Others stand for their two likeliest tags.
    clear = scores[:, 1] < scores[:, 0] - 2
    contexts = 1 + OWN_CONTEXTS + table[0, :, 0] * N_CODES + np.where(clear, *table[0, :, :2].T)
    places = {key: row for row, key in enumerate(rows)}
    frequent = sorted(forms.keys() & rows.keys(), key=lambda f: (-forms[f].total(), f))[
        :OWN_CONTEXTS
    ]
    contexts[[places[form] for form in frequent]] = np.arange(len(frequent)) + 1
    keys = ([form, *ending_keys(form or "?")] for form in numbers)
    of_form = contexts[[next((places[key] for key in found if key in places), 0) for found in keys]]
    left, right = neighbour_tables(
        [(of_form[ids], pos, starts) for ids, pos, starts in texts], 1 + OWN_CONTEXTS + N_CODES**2
    )
    # Counting alone takes zu before a full stop for the kind of particle that nicht is.
    right[contexts[[places[mark] for mark in ".,!?"]], PARTICLE] += 1.5
    state = {"keys": Strings.of(rows).data, "pos": table[0].astype(np.uint8), "edit_ids": table[1]}
    state |= {"scores": scores, "contexts": contexts, "left": left, "right": right}
    assert len(edits) < 1 << 16
    write_state(folder / "words.bin", state | {"edits": list(edits), "repairs": repairs})
    print(f"{lang}: {len(rows):,} rows, {len(edits):,} edits, {len(repairs):,} repairs")


if __name__ == "__main__":
    typer.run(main)
