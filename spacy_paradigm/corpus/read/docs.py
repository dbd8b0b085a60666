"""Read tagged Docs into flat arrays."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.parts_of_speech import NAMES as POS_NAMES
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...errors import ParadigmError
from ...lang.mending import mend_lemmas
from ...lang.normalize import MAX_WORD_CHARS, clean_word
from ...lang.pack import Pack
from ...lang.rules import pos_code
from ...lang.tokens import Tokens
from ...lang.wordtable import repair_lemmas
from ...util.arrays import Array, mix, offsets_of

_ATTRS = [ORTH, LEMMA, TAG, POS, SPACY, SENT_START, DEP, HEAD]
_CONTENT_WORDS = np.array([POS_IDS[name] for name in ("NOUN", "VERB", "ADJ")], np.uint64)
_PARTICLE_DEPS = np.array([get_string_id("svp"), get_string_id("compound:prt")], np.uint64)


def check_language(doc: Doc, lang: str) -> None:
    if doc.lang_ not in (lang, ""):
        raise ParadigmError(f"Expected text in '{lang}', but got a Doc in '{doc.lang_}'.")


def check_doc(doc: Doc, lang: str) -> None:
    check_language(doc, lang)
    if not doc.has_annotation("LEMMA") and not doc.text.isspace():
        raise ParadigmError(
            "The text has no lemmas. Use a pipeline with a lemmatizer, such as "
            "en_core_web_sm or de_core_news_sm."
        )
    if not doc.has_annotation("SENT_START") and len(doc) > 1:
        raise ParadigmError(
            "The text has no sentence bounds. Add a senter, sentencizer or parser to the pipeline."
        )


class _Strings(dict[int, str]):
    """The strings behind hashes. Those of one lasting vocabulary are looked up only when needed."""

    vocab: Vocab | None = None

    def learn(self, vocab: Vocab, keys: Array) -> None:
        # A memory zone may end before the next Doc.
        if vocab.in_memory_zone or self.vocab not in (None, vocab):  # type: ignore[attr-defined]
            for key in set(keys.ravel().tolist()).difference(self):
                self[key] = vocab.strings[key]
        else:
            self.vocab = vocab

    def __missing__(self, key: int) -> str:
        assert self.vocab is not None
        return self.vocab.strings[key]


def read_docs(docs: Iterable[tuple[int, Doc]], pack: Pack) -> Tokens:
    """Flatten (line, Doc) pairs, one token for each of theirs."""
    strings = _Strings()
    tables, lines = [np.zeros((0, len(_ATTRS)), np.uint64)], [0]
    for line, doc in docs:
        check_doc(doc, pack.lang)
        table: Array = doc.to_array(_ATTRS)  # type: ignore[arg-type]
        strings.learn(doc.vocab, table[:, :3])
        tables.append(table)
        lines.append(line)
    return _read_tables(tables, lines, strings, pack, "The text")


def read_docbin(path: Path, pack: Pack) -> Tokens:
    """Read a DocBin's arrays directly, which is several times as quick as making Docs."""
    try:
        docbin = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError, zlib.error):
        raise ParadigmError(f"{path} is not a readable DocBin.") from None
    lengths = [0, *map(len, docbin.tokens)]
    table = np.zeros((sum(lengths), len(_ATTRS)), np.uint64)
    if len(table):
        columns = dict(zip(docbin.attrs, np.concatenate(docbin.tokens).T, strict=True))
        columns[SPACY] = np.concatenate(docbin.spaces).ravel()
        for place, attr in enumerate(_ATTRS):
            table[:, place] = columns.get(attr, 0)
        if SENT_START not in columns and HEAD in columns:
            return read_docs(enumerate(docbin.get_docs(Vocab()), 1), pack)
        for attr, what in (LEMMA, "lemmas"), (SENT_START, "sentence bounds"):
            if not table[:, _ATTRS.index(attr)].any():
                raise ParadigmError(f"{path} has no {what}. Index its plain text instead.")
    strings = {get_string_id(string): string for string in ["", *docbin.strings]}
    tables = np.split(table, np.cumsum(lengths)[:-1])
    return _read_tables(tables, list(range(len(tables))), strings, pack, path)


def _check_lemmas(missing: Array, upos: Array, lengths: Array, name: object) -> None:
    """Without a lemmatizer, a pipeline's other rules still give some pronouns and verbs lemmas."""
    if not missing.any():
        return
    doc = np.repeat(np.arange(len(lengths)), lengths)
    is_content = np.isin(upos, _CONTENT_WORDS)
    n_missing = np.bincount(doc[is_content & missing], minlength=len(lengths))
    if (2 * n_missing > np.bincount(doc[is_content], minlength=len(lengths))).any():
        raise ParadigmError(
            f"{name} has no lemmas for most nouns, verbs and adjectives. Tag it with the "
            "pipeline's lemmatizer enabled."
        )


def _read_tables(
    tables: list[Array], lines: list[int], strings: dict[int, str], pack: Pack, name: object
) -> Tokens:
    lengths = np.array([len(table) for table in tables])
    table = np.concatenate(tables)
    orth, lemma, tag, upos, spaces, starts, dep, head = table.T
    _check_lemmas(lemma == 0, upos, lengths, name)
    _, first, ids = np.unique(
        mix(mix(mix(orth, lemma), tag), upos), return_index=True, return_inverse=True
    )
    heads = np.where(np.isin(dep, _PARTICLE_DEPS), head.astype(np.int64), 0)
    tokens = Tokens([], [], [], ids, spaces == 1, starts == 1, np.repeat(lines, lengths), heads)
    tokens.starts[offsets_of(lengths)[:-1][lengths > 0]] = True
    for row in table[first, :4].tolist():
        form = clean_word(strings[row[0]])[:MAX_WORD_CHARS]
        # The German models give every punctuation mark the lemma "--".
        given = "" if strings[row[1]] == "--" else clean_word(strings[row[1]])[:MAX_WORD_CHARS]
        tokens.add_type(
            form, given or form, pos_code(POS_NAMES[row[3]], strings[row[2]], pack.lang)
        )
    if pack.words:
        repair_lemmas(tokens, pack.words)
    mend_lemmas(tokens, pack)
    return tokens
