import io
import json
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.index import Index
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import blank_component, sentences_of

# Word, lemma, STTS tag, RFTagger's tag.
SENTENCE = [
    ("Hunde", "Hund", "NN", "N.Reg.Nom.Pl.Masc"),
    ("und", "und", "KON", "CONJ.Coord.-"),
    ("kleine", "klein", "ADJA", "ADJA.Pos.Nom.Pl.Neut"),
    ("Tiere", "Tier", "NN", "N.Reg.Nom.Pl.Neut"),
    ("wachen", "wachen", "VVFIN", "VFIN.Full.3.Pl.Pres.Ind"),
    ("auf", "auf", "PTKVZ", "PART.Verb"),
    (".", ".", "$.", "SYM.Pun.Sent"),
]
ROWS = {
    "treetagger": "{word}\t{tag}\t{lemma}",
    "spaces": "{word} {tag} {lemma}",
    "lemma first": "{word}\t{lemma}\t{tag}\t{n}\tROOT",
    "lempos": "{word}\t{rf}\t{lemma}-x",
    "lower-cased copy": "{word}\t{lower}\t{tag}\t{lemma}",
    "cow": "<nx>\n{word}\t{tag}\t|{lemma}|\tO\t|nom|pl|\n</nx>",
    "alternatives": "{word}\t{tag}\t{lemma}|{lemma}x",
    "rftagger": "{word}\t{rf}\t{lemma}",
    "conll 2009": "{n}\t{word}\t_\t{lemma}\t_\t{tag}\t_\t_\t-1\t0\t_\t--\t_\t_",
    "conll-x": "{n}\t{word}\t{lemma}\t{tag}\t_\t_\t0\troot\t_\t_",
}
FRAMES = ["{}", "{}\n", "<s id='1'>\n{}</s>\n", "<sentence>\n{}</sentence>\n", "<seg>\n{}</seg>\n"]


def written(row, frame="{}\n"):
    lines = [
        row.format(n=n, word=word, lower=word.lower(), lemma=lemma, tag=tag, rf=rf) + "\n"
        for n, (word, lemma, tag, rf) in enumerate(SENTENCE, 1)
    ]
    return frame.format("".join(lines))


def indexed(folder, text, lang="de", name="corpus", **settings):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    index_files([folder / name], folder / f"{name}.index", pack=installed_pack(lang), **settings)
    return folder / f"{name}.index"


def texts_of(index):
    texts = []
    for segment in Index.open(index).segments:
        forms = segment.types.forms.tolist(segment.tokens >> 1)
        words = [form + " " * int(t & 1) for form, t in zip(forms, segment.tokens, strict=True)]
        bounds = segment.sentences.tolist()
        texts += ["".join(words[a:b]).strip() for a, b in zip(bounds, bounds[1:], strict=False)]
    return texts


def conllu(*rows):
    """Rows of `id form lemma upos [head relation [misc]]`."""
    lines = []
    for row in rows:
        place, form, lemma, upos, head, relation, misc = (row.split() + ["_"] * 7)[:7]
        lines.append("\t".join([place, form, lemma, upos, "_", "_", head, relation, "_", misc]))
    return "\n".join(lines) + "\n\n"


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("frame", FRAMES)
def test_every_tool_gives_the_same_sentences(tmp_path, row, frame):
    frame = "{}\n" if row.startswith("conll") else frame
    first, second = sentences_of(indexed(tmp_path, written(ROWS[row], frame) * 2))
    assert first == second
    assert [lemma for _, lemma, _ in first] == [
        "Hund",
        "und",
        "klein",
        "Tier",
        "aufwachen",
        "auf",
        ".",
    ]
    assert first == sentences_of(indexed(tmp_path, written(ROWS["treetagger"]), name="plain"))[0]


@given(st.sampled_from(FRAMES), st.integers(1, 12), st.integers(150, 400))
def test_pieces_do_not_cut_sentences(frame, n_sentences, piece_chars):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "PIECE_CHARS", piece_chars)
        patch.setattr("spacy_paradigm.corpus.build.QUICK_TASK_CHARS", 1)
        index = indexed(Path(folder), written(ROWS["treetagger"], frame) * n_sentences)
        assert texts_of(index) == ["Hunde und kleine Tiere wachen auf."] * n_sentences


def test_glue_gives_the_text_as_written(tmp_path):
    rows = "( ( (|<g/>|Up RB up|<g/>|) ) )|9 CD @card@|<g/>|% NN %|&amp; CC &amp;|? SENT ?"
    text = rows.replace(" ", "\t").replace("|", "\n")
    assert texts_of(indexed(tmp_path, text, "en")) == ["(Up) 9% & ?"]


def test_without_marks_a_sentence_keeps_its_closing_quote(tmp_path):
    words = [
        '"',
        "Go",
        "!",
        '"',
        '"',
        "Why",
        "?",
        '"',
        ",",
        "I",
        "ask",
        ".",
        "Now",
        "(",
        "so",
        ".",
        ")",
        "End",
    ]
    text = "".join(f"{w}\t{'NOUN' if w.isalpha() else 'PUNCT'}\t{w}\n" for w in words)
    found = [text.replace(" ", "") for text in texts_of(indexed(tmp_path, text, "en"))]
    assert found == ['"Go!"', '"Why?",Iask.', "Now(so.)", "End"]


@pytest.mark.parametrize(("lang", "left", "right"), [("en", "“", "”"), ("de", "„", "“")])
def test_each_language_has_its_quotation_marks(tmp_path, lang, left, right):
    rows = f"{left}\tPUNCT\t{left}\nOh\tINTJ\toh\n!\tPUNCT\t!\n{right}\tPUNCT\t{right}\n"
    assert texts_of(indexed(tmp_path, rows * 3, lang)) == [f"{left}Oh!{right}"] * 3


def test_of_several_lemmas_the_word_itself_wins(tmp_path):
    text = "Weise\tNN\tWeiser|Weise\nim\tAPPRART\tin+die\nDosen\tNN\tDose|Dosis\n|\t$(\t|\n"
    (sentence,) = sentences_of(indexed(tmp_path, text))
    assert [lemma for _, lemma, _ in sentence] == ["Weise", "in", "Dose", "|"]


def test_multiword_tokens_are_those_of_plain_text(tmp_path):
    german = conllu(
        *("1 Er er PRON", "2 kommt kommen VERB", "3-4 am", "3 an an ADP", "4 dem der DET"),
        *("5 Ziel Ziel NOUN", "6 an an ADP 2 compound:prt SpaceAfter=No", "7 . . PUNCT"),
    )
    index = indexed(tmp_path, german)
    assert texts_of(index) == ["Er kommt am Ziel an."]
    assert [lemma for _, lemma, _ in sentences_of(index)[0]] == [
        "er",
        "ankommen",
        "an",
        "Ziel",
        "an",
        ".",
    ]
    english = conllu(
        *("1-2 It's", "1 It it PRON", "2 's be AUX", "2.1 gone go VERB"),
        *("3-4 won't _ _ _ _ SpaceAfter=No", "3 will will AUX", "4 not not PART", "5 ! ! PUNCT"),
    )
    index = indexed(tmp_path, english, "en", "english")
    assert texts_of(index) == ["It's won't!"]
    assert [lemma for _, lemma, _ in sentences_of(index)[0]] == ["it", "be", "will", "not", "!"]


def tar_of(mode):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", written("{word}", FRAMES[2]), "no lemmas"),
        ("a", written("{word}"), "no lemmas"),
        ("a", written("{word}\t{tag}"), "no lemmas"),
        ("a", written("{word} {tag} B-NP O"), "no lemmas"),
        ("a", written("{word}\t{tag}\t<unknown>"), "no lemmas"),
        ("a", conllu("1 Hunde _ NOUN", "2 bellen _ VERB"), "no lemmas"),
        ("a", conllu("1 Hunde Hund _", "2 bellen bellen _"), "no universal"),
        ("a", written("{word}\tSUB\t{lemma}", FRAMES[2]), r"tags \(SUB\)"),
        ("a", "Der\tAT0\tder\nHund\tNN1\tHund\n", r"tags \(AT0\)"),
        ("a", written("{word}\t{tag} {lemma} 0.9\tXY {lemma} 0.1"), "columns|tags"),
        ("a", written("{word}/{tag}").replace("\n", " "), "tags joined"),
        ("a", "7\tdeu\tDer Tee ist heiß.\n8\tdeu\tDas Bier ist kalt.\n", "columns"),
        ("a", "1\t2\n1\t3\n", "columns"),
        ("a", 'id,body\n1,"Heiß, nicht kalt."\n2,Gut.\n', "columns"),
        ("a", '[{"text": "Gut."}]', "JSON array"),
        ("a", '[\n  "Gut.",\n  "Schlecht."\n]', "JSON array"),
        ("a", '// saved today\n{"text": "Gut."}\n', "not valid JSON"),
        ("a.jsonl", '"Gut."\n"Schlecht."\n', "no text under"),
        ("a.tar", tar_of("w"), "tar archive"),
        ("a.tar.gz", tar_of("w:gz"), "tar archive"),
        ("a.tgz", tar_of("w:gz"), "tar archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_is_no_prose_is_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(ParadigmError, match=f"{name}.* .*({message})"):
        indexed(tmp_path, content, name=name, fast=True)


@pytest.mark.parametrize(
    "text",
    [
        "(1)\tDer Tee ist heiß.\n(2)\tDas Bier ist kalt.\n\tEs schmeckt.\n",
        "Tee ist heiß .\nBier ist kalt .\nWein ist rot .\n",
        "Tee\nBier\nWein\n",
        '["Gut"] sagte er.\nJa,gut\nNein\n',
    ],
)
def test_prose_that_resembles_columns_is_read(tmp_path, text):
    found = " ".join(texts_of(indexed(tmp_path, text, fast=True)))
    assert found.split() == text.split()


def test_a_leipzig_download_gives_only_its_sentences(tmp_path):
    tables = {"sentences": "1\tEs ist gut.", "words": "1\tgut\t1", "inv_so": "1\t1", "meta": "a\tb"}
    (tmp_path / "download").mkdir()
    for table, row in tables.items():
        (tmp_path / "download" / f"deu_news-{table}.txt").write_text(row)
    index_files([tmp_path / "download"], tmp_path / "index", pack=installed_pack("de"), fast=True)
    assert texts_of(tmp_path / "index") == ["Es ist gut."]


def test_only_wikiextractor_escapes_its_json(tmp_path):
    text = "Tee &amp; Bier"
    records = [{"id": "1", "url": "u", "title": "Tee", "text": text}, {"text": text}]
    index = indexed(tmp_path, "\n".join(map(json.dumps, records)), fast=True)
    assert texts_of(index) == ["Tee & Bier", text]


def test_a_disabled_lemmatizer_is_refused(tmp_path, english):
    # Other rules still give "It" and "is" their lemmas.
    text = "It is a dog."
    with english.nlp.select_pipes(disable=["lemmatizer", "paradigm_relations"]):
        doc = english.nlp(text)
        with pytest.raises(ParadigmError, match="lemmatizer"):
            english.collect([text])
    with pytest.raises(ParadigmError, match="lemmatizer"):
        blank_component().collect([doc])
    with pytest.raises(ParadigmError, match="a.spacy has no lemmas"):
        indexed(tmp_path, DocBin(docs=[doc]).to_bytes(), "en", "a.spacy")
