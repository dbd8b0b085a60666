import bz2
import gzip
import json
import lzma
import tempfile
import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import blank_component, sentences_of

LINES = [
    "Die Bäume im Garten sind groß oder klein, und wir mögen sie alle. Der Tee ist heiß.",
    "Hunde und andere Tiere schlafen gern am Ofen, wenn es draußen kalt ist.",
]
TEXT = "\n".join(LINES) + "\n"
VARIANTS = {
    "bom-crlf.txt": b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT).replace(" oder", "\xa0o\xadder").encode(),
    "coloured.txt": TEXT.replace("groß", "\x1b[01;31m\x1b[Kgroß\x1b[m\x1b[K").encode(),
    "wrapped.txt": "\n\n".join(textwrap.fill(line, 30) for line in LINES).encode(),
    "wrapped-solid.txt": textwrap.fill(TEXT, 30).encode(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.jsonl": "\n".join(json.dumps({"id": 1, "text": line}) for line in LINES).encode(),
    "wiki_00": f'<doc id="1" url="u" title="t">\n{TEXT}</doc>\n'.encode(),
    "leipzig.txt": "".join(f"{n}\t{line}\n" for n, line in enumerate(LINES)).encode(),
}


def indexed(folder, name, content, **settings):
    (folder / name).write_bytes(content)
    settings = {"pack": installed_pack("de"), "fast": True} | settings
    index_files([folder / name], folder / f"{name}.index", **settings)
    return folder / f"{name}.index"


@pytest.mark.parametrize("name", VARIANTS)
def test_every_layout_gives_the_same_sentences(tmp_path, name):
    clean = sentences_of(indexed(tmp_path, "clean.txt", TEXT.encode()))
    assert len(clean) == 3
    assert sentences_of(indexed(tmp_path, name, VARIANTS[name])) == clean


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Wir sahen Hunde und\nKatzen im Garten.", 1),
        ("Kapitel 1\n\n" + "Der Tee war heiß,\nnicht kalt.\n\n" * 5, 6),
        ("der tee ist heiß. das bier ist kalt.", 2),
        ("Tee\tNN\tTee\n.\t$.\t.\n" * 3 + "\n" + "Bier\tNN\tBier\n.\t$.\t.\n" * 3, 6),
    ],
)
def test_where_sentences_end(tmp_path, text, sentences):
    assert len(sentences_of(indexed(tmp_path, "a.txt", text.encode()))) == sentences


def test_standard_input_and_other_encodings(tmp_path, paradigm):
    arguments = "index", "-", "--lang", "de", "--fast", "--output", tmp_path / "index"
    assert "--encoding" in paradigm(*arguments, stdin=TEXT.encode("cp1252"), code=1).stderr
    paradigm(*arguments, "--encoding", "cp1252", stdin=TEXT.encode("cp1252"))
    assert sentences_of(tmp_path / "index") == sentences_of(
        indexed(tmp_path, "a.txt", TEXT.encode())
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "a.pdf cannot be read as a PDF"),
        ("a.docx", b"PK\x03\x04\xff", "Word"),
        ("a.xml", b'<?xml version="1.0"?>\n<p>Hallo</p>', "XML"),
        ("latin.txt", TEXT.encode("latin-1"), "latin.txt is not utf-8.*--encoding"),
        ("wide.txt", TEXT.encode("utf-16"), "--encoding"),
        ("cut.txt.gz", gzip.compress(TEXT.encode())[:-12], "cut.txt.gz cannot be read"),
        ("a.jsonl", b'{"text": "Gut."}\n{"body": "x"}\n', "line 2.*--text-field"),
        (
            "en.txt",
            b"This is one of the things that we have to do when they are not at home.",
            "'en'",
        ),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    with pytest.raises(ParadigmError, match=message):
        indexed(tmp_path, name, content)


TAGGED = [
    ("Er", "er", "PRON", "PPER"),
    ("macht", "machen", "VERB", "VVFIN"),
    ("auf", "auf", "ADP", "PTKVZ"),
    (",", ",", "PUNCT", "$,"),
    ("schließt", "schließen", "VERB", "VVFIN"),
    ("Flurbs", "<unknown>", "NOUN", "NN"),
    (".", ".", "PUNCT", "$."),
]
CONLLU = "# text\n" + "".join(
    f"{n}\t" + "\t".join([*row, *"_____"]) + "\n" for n, row in enumerate(TAGGED, 1)
)
VERTICAL = "".join(f"{form}\t{tag}\t{lemma}\n" for form, lemma, _, tag in TAGGED)


@pytest.mark.parametrize(
    "text",
    [
        f"{CONLLU}\n{CONLLU}",
        f'<text id="1">\n<s>\n{VERTICAL}</s>\n<s>\n{VERTICAL}</s>\n</text>\n',
        VERTICAL * 2,
        "".join(f"{form}\t{lemma}\t{tag}\n" for form, lemma, _, tag in TAGGED) * 2,
    ],
)
def test_tagged_files_need_no_model(tmp_path, text):
    relations = blank_component("de")
    relations.attach(indexed(tmp_path, "tagged", text.encode(), fast=False))
    assert relations.evidence("aufmachen", "schließen").patterns == {"X auf , Y": 2}
    assert relations.evidence("Flurbs", "schließen").count == 2


def test_a_docbin_gives_what_its_docs_give(tmp_path, german):
    docs = list(german.nlp.pipe(LINES))
    german.collect(docs, output=tmp_path / "docs")
    index = indexed(tmp_path, "a.spacy", DocBin(docs=docs).to_bytes(), fast=False)
    assert sentences_of(index) == sentences_of(tmp_path / "docs")


@given(st.text("ab .\n", max_size=300), st.sampled_from(["lines", "wrapped", "conllu", "vertical"]))
def test_pieces_are_bounded_and_lose_nothing(text, format):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "PIECE_CHARS", 20)
        path = Path(folder) / "text"
        path.write_text(text)
        pieces = list(sources.read_pieces(sources.Source("text", format=format, path=path)))
    assert "".join(piece.content for piece in pieces) == text
    assert all(len(piece.content) <= 80 for piece in pieces)


def test_one_long_line_is_cut_between_sentences(tmp_path, monkeypatch):
    text = " ".join(LINES * 20).encode()
    whole = sentences_of(indexed(tmp_path, "whole.txt", text))
    monkeypatch.setattr(sources, "PIECE_CHARS", 300)
    assert sentences_of(indexed(tmp_path, "cut.txt", text)) == whole


@pytest.mark.parametrize("fast", [False, True])
def test_an_endless_word_is_cut_and_counted(tmp_path, fast):
    (tmp_path / "junk.txt").write_text("Gut " + "x(" * 3000 + " so.")
    summary = index_files(
        [tmp_path / "junk.txt"], tmp_path / "index", pack=installed_pack("de"), fast=fast
    )
    assert summary.cuts["long words"] == 1
