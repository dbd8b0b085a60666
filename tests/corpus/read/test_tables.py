import csv
import tempfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.corpus.build import index_files
from spacy_paradigm.corpus.read import sources
from spacy_paradigm.corpus.read.sources import ReadOptions
from spacy_paradigm.corpus.read.tables import read_column
from spacy_paradigm.errors import ParadigmError
from spacy_paradigm.lang.pack import installed_pack
from tests.helpers import sentences_of

HOT, DOGS = '"Hot" is never cold.', "Dogs, cats and other animals sleep."
QUOTED = '"""Hot"" is never cold."'
TABLES = {
    "commas.csv": f'id,text,author\n1,{QUOTED},a\n2,"{DOGS}",b\n',
    "excel.csv": f"\ufeffsep=;\r\nOur texts;\r\n\r\nID;Text \r\n1;{QUOTED}\r\n;\r\n2;{DOGS}\r\n",
    "one-column.csv": f"text\n{QUOTED}\n{DOGS}\n",
    "two-lines.csv": f'text,id\n{QUOTED},1\n"{DOGS.replace("and ", "and" + chr(10))}",2\n',
    "unquoted.tsv": f"id\ttext\n1\t{HOT}\n2\t{DOGS}\n",
    "markup.csv": f"id;text\n1;<p><b>{HOT}</b></p><p>{DOGS}</p>\n",
    "quoted.tsv": f"id\ttext\n1\t{QUOTED}\n2\t{DOGS}\n",
}


def indexed(path, content=None, field="text"):
    if content is not None:
        path.write_bytes(content.encode())
    output, options = path.with_name(f"{path.name}.index"), ReadOptions(text_field=field)
    index_files([path], output, pack=installed_pack("en"), fast=True, options=options)
    return sentences_of(output)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("plain") / "a.txt", f"{HOT}\n{DOGS}\n")


@pytest.mark.parametrize("name", TABLES)
def test_the_text_column_alone_is_read(tmp_path, expected, name, monkeypatch):
    monkeypatch.setattr(sources, "PIECE_CHARS", 10)
    assert indexed(tmp_path / name, TABLES[name]) == expected


def test_every_sheet_with_the_column_is_read(tmp_path, expected):
    book = openpyxl.Workbook()
    for rows in [["Notes"]], [["Title"], ["id", "Body"], [1, HOT]], [["body"], [None], [DOGS]]:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ParadigmError, match="no column 'text'.*--text-field"):
        indexed(tmp_path / "a.xlsx")
    assert indexed(tmp_path / "a.xlsx", field="body") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,Hot.\n", "no column 'text'; it begins with 'id,body'"),
        ("a.csv", f"id,text\n1,Hot.\n2,{DOGS}\n", "line 3.*more cells"),
        ("a.csv", 'id,text\n1,"Hot.\n2,Cold.\n', "line 2: not valid CSV"),
        ("a.xlsx", "PK", "cannot be read as a workbook"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, name, content, message):
    with pytest.raises(ParadigmError, match=message):
        indexed(tmp_path / name, content)


@given(st.lists(st.text('ab,;"\t\n|'), max_size=6), st.sampled_from(",;|\t"))
def test_what_a_csv_writer_wrote_is_read_back(cells, delimiter):
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "a.csv").open("w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
        assert [cell.text for cell in read_column(path, "a", "csv", "text", "utf-8")] == cells
