import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import Pair
from tests.helpers import blank_component

pytestmark = pytest.mark.filterwarnings("ignore:.*took this row for a header")

ROWS = [("wet", "dry", "antonym"), ("sofa", "couch", "synonym")]
PAIRS = [Pair(*row) for row in ROWS]


def read(folder, text, **settings):
    """Slashes stand for line breaks."""
    (folder / "pairs.csv").write_text(text.replace("/", "\n"), "utf-8")
    return read_pairs(folder / "pairs.csv", **settings)


def words(pairs):
    return "/".join(f"{pair.x},{pair.y}" for pair in pairs)


lookalikes = st.sampled_from(
    ["first", "second", "target", "response", "x", "y", "word", "term", "label", "type", "left"]
)


@given(
    st.lists(st.tuples(lookalikes, lookalikes), min_size=1, max_size=5),
    st.sampled_from([",0.5", ",antonym", ",antonym,NOUN"]),
)
def test_a_row_with_a_value_is_never_a_header(rows, value):
    with tempfile.TemporaryDirectory() as folder:
        text = "/".join(f"{x},{y}{value}" for x, y in [*rows, ("wet", "dry")])
        assert [pair[:2] for pair in read(Path(folder), text, labelled=False)][:-1] == rows


@pytest.mark.parametrize(
    "text",
    [
        "second,first/wet,dry",
        "wet,dry/second,first",
        "wet,dry/x,y/a,b",
        "left,right/wet,dry",
        "long term,short term/wet,dry",
        "Hund,Tier/nass,trocken",
        "B12,cobalamin/H2O,water",
    ],
)
def test_two_columns_keep_every_row_in_order(tmp_path, text):
    assert words(read(tmp_path, text, labelled=False)) == text


@pytest.mark.parametrize(
    "text",
    [
        "Headword,Linked word,Link/wet,dry,antonym/sofa,couch,synonym",
        "Begriff;Gegenstück;Beziehungsart/wet;dry;ANT/sofa;couch;SYN",
        "first,second,label/wet,dry,ANT/sofa,couch,SYN",
        "source,target,label/wet,dry,ANT/sofa,couch,SYN",
        "x,y,Relation type/wet,dry,ANT/sofa,couch,SYN",
        "No.,Type,Term,Candidate,Notes/a1,ANT,wet,dry,sure/a2,SYN,sofa,couch,",
        "My list/Date:,today/Foo,Bar,Baz/wet,dry,ANT/sofa,couch,SYN",
        "```csv/wet,dry,ANT/sofa,couch,SYN/```",
        "x,y,label,checked/wet,dry,ANT,checked/sofa,couch,SYN,checked",
        "Term,Candidate,Relationship,Checked/wet,dry,ANT,checked/sofa,couch,SYN,checked",
        "x,y,label/wet,dry,ＡＮＴ/sofa,couch,SYN",
        ",0,1,2/0,wet,dry,ANT/1,sofa,couch,SYN",
    ],
)
def test_a_header_in_other_words_is_no_pair(tmp_path, text):
    assert read(tmp_path, text) == PAIRS


@pytest.mark.parametrize(
    "header", ["Term,Related term", "Word,Synonym", "word_a,word_b", "Wort A,Wort B"]
)
def test_a_header_above_two_columns(tmp_path, header):
    assert words(read(tmp_path, f"{header}/wet,dry", labelled=False)) == "wet,dry"


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("word,term/wet,dry", "1,2", "word,term/wet,dry"),
        ("Related term,Term/dry,wet", "Term,Related term", "wet,dry"),
        ("pug,dog,kind of/wet,dry,ANT", "1,2", "pug,dog/wet,dry"),
        ("term,expansion/wet,dry", "term,expansion", "wet,dry"),
        ("word,term/wet,dry", "term,word", "dry,wet"),
        ("Begriff,Kandidat/Hund,Tier", {"x": "begriff", "y": 2}, "Hund,Tier"),
        ("leg,body,part of/wet,dry,ANT", "x=1,y=2", "leg,body/wet,dry"),
        ("T1,wet,dry/T2,a,b", "x=2, y=3", "wet,dry/a,b"),
        ("Field,Term,Candidate/weather,wet,dry", "x=Term,y=Candidate", "wet,dry"),
        ("Drug,Brand/" + "a,b/" * 5, "Drug,Brand", "/".join(["a,b"] * 5)),
        ('{"from": "wet", "to": "dry"}', "from,to", "wet,dry"),
    ],
)
def test_unclear_columns_are_asked_for(tmp_path, text, columns, expected):
    with pytest.raises(ParadigmError, match="pairs.csv, line .*--columns"):
        read(tmp_path, text, labelled=False)
    assert words(read(tmp_path, text, labelled=False, columns=columns)) == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("x=Term", "must name x and y"),
        ("x=1,y=2,lable=3", "may name label"),
        ("x=1,y=1", "each once"),
        ("x=Term,y=1", "two purposes"),
        ("x=Term,y=Other", "no column is named 'Other'"),
        ("x=0,y=1", "start at 1"),
        ("x=1,y=9", "line 2: the word y is missing"),
    ],
)
def test_wrong_column_names(tmp_path, columns, message):
    with pytest.raises(ParadigmError, match=message):
        read(tmp_path, "Term,Related term/wet,dry", labelled=False, columns=columns)


def test_rows_above_a_header_are_not_dropped(tmp_path):
    with pytest.raises(ParadigmError, match="line 2: a header below"):
        read(tmp_path, "wet,dry,ANT/x,y,label/a,b,SYN")


def test_the_advice_for_excels_unicode_text_works(tmp_path, paradigm):
    path = tmp_path / "pairs.txt"
    path.write_text("ID\tA\tB\r\n7\tnaïve\twise\r\n", "utf-16")
    assert "utf-16" in paradigm("classify", path, "--lang", "en", code=1).stderr
    options = "--lang", "en", "--encoding", "utf-16", "--columns", "x=B,y=A"
    assert "\nwise\tnaïve\t" in paradigm("classify", path, *options).stdout
    found = blank_component().classify_pairs(path, encoding="utf-16", columns="B,A")
    assert words(found) == "wise,naïve"


def test_any_damage_to_a_workbook_is_one_line(tmp_path):
    book, saved, path = openpyxl.Workbook(), io.BytesIO(), tmp_path / "pairs.xlsx"
    book.active.append(["one", 1, "synonym"])
    book.save(saved)
    with zipfile.ZipFile(saved) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    for old, new in (b"<v>1<", b"<v>one<"), (b'r="A1"', b'r="?"'), (b'sheetId="1"', b'sheetId="x"'):
        with zipfile.ZipFile(path, "w") as damaged:
            for name, content in parts.items():
                damaged.writestr(name, content.replace(old, new))
        with pytest.raises(ParadigmError, match=r"^\S+ cannot be read as a workbook: [^\n]*\Z"):
            read_pairs(path)


@pytest.mark.parametrize("twice", [["--index", "a", "--index=b"], ["-n", "1", "--n", "2"]])
def test_an_option_given_twice_is_refused(paradigm, twice):
    assert "is given 2 times" in paradigm("related", "wet", *twice, code=1).stderr


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, columns=["x", "y", "label"], index=[7, 3]).iloc[:, ::-1],
        pd.DataFrame(ROWS, columns=["x", "y", "label"], dtype="string").assign(pos=pd.NA),
        pd.DataFrame(ROWS, columns=["foo", "bar", "baz"], dtype="category").assign(n=[0.5, None]),
    ],
)
def test_frames_are_pairs(frame):
    assert read_pairs(frame) == PAIRS


def test_the_component_takes_frames():
    relations = blank_component()
    frame = pd.DataFrame({"id": "a", "from": ["x", "# y", "wet"], "to": ["y", "z", "dry"]})
    found = relations.classify_pairs(frame, columns={"x": "from", "y": "to"})
    assert words(found) == "x,y/# y,z/wet,dry"
    assert relations.classify_pairs(frame[:0]) == []
    relations.fit(pd.DataFrame([("wet", "dry", "synonym")]), from_starter=True)
    assert relations.classify("wet", "dry").label == "synonym"


def test_a_frame_loses_no_row_in_silence():
    with pytest.raises(ParadigmError, match="row 2: the word y is missing"):
        read_pairs(pd.DataFrame({"x": ["a", "b"], "y": ["c", None]}), labelled=False)
    with pytest.raises(ParadigmError, match="header=None"):
        read_pairs(pd.DataFrame(ROWS[1:], columns=ROWS[0]))


def test_reading_pairs_does_not_import_pandas():
    code = "import sys, spacy_paradigm.pairs.files; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
