import csv
import io
import json

import openpyxl
import pytest

from spacy_paradigm.errors import ParadigmError, ParadigmWarning
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import LABELS
from tests.helpers import blank_component


def table(text):
    return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], dialect="excel-tab")
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def draft(paradigm, workspace):
    return paradigm("discover", "--index", workspace / "index").stdout


def test_our_own_output_without_a_mark_is_refused(paradigm, workspace, draft, tmp_path):
    classified = paradigm("classify", workspace / "pairs.tsv", "--lang", "en").stdout
    lines = "\n".join(map(json.dumps, table(draft)))
    for text, advice in (draft, "Put a mark"), (lines, "Put a mark"), (classified, "Add a column"):
        arguments = "train", "-", "--lang", "en", "--from-starter", "--output", tmp_path / "new"
        assert advice in paradigm(*arguments, stdin=text, code=1).stderr
    assert not (tmp_path / "new").exists()


def test_only_marked_rows_are_read(tmp_path):
    marks = {"a": "x", "b": "", "c": "✓", "d": "FALSE", "e": " ", "f": "TRUE", "g": "0"}
    rows = [{"x": x, "y": "z", "label": "synonym", "Checked?": mark} for x, mark in marks.items()]
    rows[1]["label"] = ""
    with pytest.warns(ParadigmWarning, match="3 checked rows, of 7"):
        assert [pair.x for pair in read_pairs(save(tmp_path / "a.tsv", rows))] == ["a", "c", "f"]
    rows[0]["Checked?"] = "no"
    with pytest.raises(ParadigmError, match="line 2.*label it 'unrelated'"):
        read_pairs(save(tmp_path / "a.tsv", rows))


def test_a_new_draft_keeps_the_decisions_and_nothing_else_is_certain(
    paradigm, workspace, draft, tmp_path
):
    rows = table(draft)
    rows[0] |= {"label": "unrelated", "checked": "x"}
    rows[1] |= {"label": "made of", "checked": "ok"}
    rows.append({"x": "river", "y": "pencil", "label": "hyponym", "checked": "x"})
    rows.append({"x": "blorp", "y": "xqzzy", "label": "synonym", "checked": "x"})
    decided = {frozenset((r["x"], r["y"])): r["label"] for r in rows if r["checked"]}
    decided[frozenset(("river", "pencil"))] = "hypernym"
    for round_ in "first", "second":
        reviewed, pipeline = save(tmp_path / "a.tsv", rows), tmp_path / round_
        options = "--index", workspace / "index", "--from-starter", "--output", pipeline
        paradigm("train", reviewed, *options)
        rows = table(paradigm("discover", "--pipeline", pipeline).stdout)
        marked = [row for row in rows if row["checked"]]
        assert {frozenset((r["x"], r["y"])): r["label"] for r in marked} == decided
        assert sum(frozenset((r["x"], r["y"])) in decided for r in rows) == 4 < len(rows)
        assert [r for r in rows if r["sources"] == "correction"] == marked
        assert "river" in next(row["sentence"] for row in marked if row["x"] == "pencil")


def test_a_workbook_has_text_as_text_and_a_list_of_labels(paradigm, tmp_path):
    (tmp_path / "a.txt").write_text("=1+1 is about dogs and other animals.\n" * 3)
    paradigm("index", tmp_path / "a.txt", "--lang", "en", "--fast", "--output", tmp_path / "index")
    arguments = "discover", "--index", tmp_path / "index", "--output", tmp_path / "a.xlsx"
    paradigm(*arguments)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    row = {head.value: cell for head, cell in zip(sheet[1], sheet[2], strict=True)}
    assert row["sentence"].value.startswith("=1+1") and row["sentence"].data_type == "s"
    values = [row[name].value for name in ("x", "x_variants", "y_variants", "checked")]
    assert values == ["dog", "dogs", "animals", None] and row["source"].value.startswith("a.txt:")
    (choice,) = sheet.data_validations.dataValidation
    assert row["label"].coordinate in choice and choice.formula1 == f'"{",".join(LABELS)}"'
    row["checked"].value = 1
    sheet.parent.save(tmp_path / "a.xlsx")
    assert "may hold your review" in paradigm(*arguments, code=1).stderr
    assert [pair[:3] for pair in read_pairs(tmp_path / "a.xlsx")] == [("dog", "animal", "hypernym")]


@pytest.mark.parametrize(
    ("lang", "decided", "same", "other"),
    [
        (
            "en",
            ("write buffer", "e-mail"),
            [("Write Buffers", "emails"), ("write-buffer", "E Mail"), ("e-mails", "write_buffer")],
            ("buffer", "e-mail"),
        ),
        ("en", ("mice", "blorps"), [("mouse", "blorp"), ("Blorp", "mice")], ("mouse", "rat")),
        ("en", ("hot", "wet"), [("hotter", "wettest")], ("warm", "wet")),
        (
            "de",
            ("Einfuhrverbot", "Entschluss"),
            [("Einfuhrverbote", "Entschlüsse"), ("Entschluß", "Einfuhr-Verbots")],
            ("Verbot", "Entschluss"),
        ),
        ("en", ("found", "pay", "VERB"), [("founded", "paid")], ("founder", "pay")),
        (
            "de",
            ("juristische Person", "Haus"),
            [("juristischen Personen", "Häuser"), ("Hauses", "juristischer Person")],
            ("Person", "Haus"),
        ),
    ],
)
def test_a_correction_holds_in_every_spelling_and_inflection(lang, decided, same, other):
    relations = blank_component(lang)
    relations.fit([(*decided[:2], "antonym", *decided[2:])], from_starter=True)
    relations = blank_component(lang).from_bytes(relations.to_bytes())
    assert {(p.label, p.score) for p in relations.classify_pairs(same)} == {("antonym", 1)}
    assert relations.classify(*other).sources != ("correction",)
    for word, _ in same:
        assert relations.related(word, "antonym", 1)[0].y in decided


def test_corrections_hold_in_related_discover_and_docs(english):
    texts = [
        "The write-buffers are flushed to the pencils.",
        "It was hot, not cold.",
        "We keep dogs and other animals.",
    ]
    english.collect(texts * 3)
    assert english.nlp(texts[1])._.paradigm_relations
    decided = [("pencil", "write buffer", "hypernym"), ("cold", "hot", "unrelated")]
    english.fit(decided, from_starter=True)
    first, second, third = (doc._.paradigm_relations for doc in english.nlp.pipe(texts))
    assert [(r["x"], r["y"], r["label"], r["score"]) for r in first] == [(3, 8, "hyponym", 1)]
    assert not second and third
    assert not english.nlp("We fill the write buffers. Pencils are cheap.")._.paradigm_relations
    assert "cold" not in [p.y for p in english.related("hot", "antonym")]
    assert english.related("write buffers", "hyponym")[0].y == "pencil"
    english.collect(["The write buffer is no pencil."])
    found = {(p.x, p.y.replace("-", " ")): p.label for p, _ in english.discover()}
    assert found["pencil", "write buffer"] == "hypernym"
    assert not any("hot" in pair for pair in found)
