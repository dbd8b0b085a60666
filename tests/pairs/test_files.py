import csv
import io
import json
import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.pairs.files import read_pairs, read_terms, write_table
from spacy_paradigm.pairs.pair import Pair

ROWS = [("null", "NA", "antonym"), ("true", "1", "synonym"), ("Süd Pol", "x", "hypernym")]
PAIRS = [Pair(*row) for row in ROWS]
VARIANTS = [
    "null\tNA\tANT\ntrue\t1\tsyn\nSüd Pol\tx\tHyp\n",
    '\ufeffsep=;\r\nMy pairs;;\r\n\r\nLabel;Note;Y;X\r\nantonym;"a;b";NA;null\r\n'
    ';;;\r\nsynonym;;1;true\r\nhypernym;;x;"Süd Pol"\r\n',
    'Pairs of words\n null , NA ,Antonym\n"true", "1", "synonym"\nSu\u0308d\xa0Pol,x,hypernym,\n',
    "1,antonym,null,NA\n2,synonym,true,1\n3,hypernym,Süd Pol,x\n",
    "# pairs, checked\nleft\tright\ttype\nnull\tNA\tANT\ntrue\t1\tSYN\nSüd Pol\tx\tHYP\n",
    "left\tright\trelation\nnull\tNA\tANT\ntrue\t1\tSYN\nSüd Pol\tx\tHYP\n",
    "\n".join(json.dumps(dict(zip(("x", "y", "label"), row, strict=True))) for row in ROWS),
]


def read(folder, text, **settings):
    (folder / "pairs.csv").write_bytes(text.encode())
    return read_pairs(folder / "pairs.csv", **settings)


@pytest.mark.parametrize("text", VARIANTS)
def test_files_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == PAIRS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Title"], [], ["x", "y", "label"], ROWS[0], [True, 1, "synonym"], ROWS[2]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert read_pairs(tmp_path / "pairs.xlsx") == PAIRS


def test_optional_columns(tmp_path):
    text = "# origin: WordNet\nx;y;label;pos;strength\nhot;cold;PartOf;adj;2,5\nwet;dry;partof;;\n"
    assert read(tmp_path, text) == [
        Pair("hot", "cold", "PartOf", "ADJ", 2.5, "wordnet"),
        Pair("wet", "dry", "PartOf", None, 1, "wordnet"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\tANT\nc\t\tSYN\n", "line 2: the word y is missing"),
        ("hot\na\tb\tANT\n", "line 1: the word y is missing"),
        ("a\tb\tANT\n\nc\td\n", "line 3: the label is missing"),
        ("a\tb\tantonym\nc\td\tantonmy\n", "line 2.*Is 'antonym' meant"),
        ("x,y,label,pos\na,b,ANT,pronoun\n", "line 2.*NOUN, VERB, ADJ or ADV"),
        ('a\tb\tANT\n"c\td\tSYN\ne\tf\tANT\n', "line 2: a quotation mark"),
        ("hot cold antonym\n", "line 1: expected two words"),
        ("", "holds no pairs"),
        ('a,b,ANT\nc,d,"SYN\n', "line 2: a quotation mark"),
        ("p1\thot\tcold\tantonym\n", "line 1: any of three columns"),
        ("x,y,label\nParis, France,city,hypernym\n", "line 2: more cells"),
    ],
)
def test_what_is_ambiguous_names_its_line(tmp_path, text, message):
    with pytest.raises(ParadigmError, match=f"pairs.csv.*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\ntarget,response\nc,d", "a b|target response|c d"),
        ("ant,insect,0.8\nant,bee,1", "ant insect|ant bee"),
        ("0.8,hot,cold", "hot cold"),
        ("1,one,0.9\n2,two,0.8", "1 one|2 two"),
        ("term,candidate,similarity\nhot,cold,0.8", "hot cold"),
        ('{"x": "a", "y": "b", "target": "c"}', "a b"),
    ],
)
def test_candidate_lists_keep_every_pair(tmp_path, text, expected):
    assert "|".join(f"{p.x} {p.y}" for p in read(tmp_path, text, labelled=False)) == expected


def test_a_skipped_row_is_named(tmp_path):
    with pytest.warns(UserWarning, match="line 1: took 'ice cream' for a title"):
        read(tmp_path, "ice cream\t\nhot\tcold\n", labelled=False)


def test_terms_may_hold_commas(tmp_path):
    terms, book = ["1,2-diol", "Paris, France", "hot"], openpyxl.Workbook()
    (tmp_path / "terms.txt").write_text("\n".join(terms))
    for term in terms:
        book.active.append([term])
    book.save(tmp_path / "terms.xlsx")
    assert read_terms(tmp_path / "terms.txt") == read_terms(tmp_path / "terms.xlsx") == terms


words = st.text("a=+-@'\",;#1ü", min_size=1, max_size=5)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=6))
def test_written_tables_are_no_formulas_and_read_back(rows):
    table = io.StringIO()
    write_table(table, ["x", "y"], rows)
    cells = [cell for row in csv.reader(io.StringIO(table.getvalue()), "excel-tab") for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    with tempfile.TemporaryDirectory() as folder:
        assert [pair[:2] for pair in read(Path(folder), table.getvalue(), labelled=False)] == rows
