import csv
import gzip
import io

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_frame, read_table
from faultcast.datasets.tables.sources import InMemoryFile
from tests.support.table_files import assert_same, modules, upload

FRAME = modules(150)
CLEAN = FRAME.write_csv()
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = FRAME.write_csv(separator=";", decimal_comma=True)
GROUPED = pl.col("loc").map_elements(lambda n: f"{n:,}", return_dtype=pl.String)

SAVINGS = {
    "tabs": FRAME.write_csv(separator="\t"),
    "tabs under many remarks": "# a remark\n" * 35 + FRAME.write_csv(separator="\t"),
    "bars": FRAME.write_csv(separator="|"),
    "spaced semicolons": CLEAN.replace(",", " ; ").replace("\n", " ; \n"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": FRAME.write_csv(decimal_comma=True),
    "thousands": FRAME.with_columns(GROUPED).write_csv(),
    "European thousands": FRAME.with_columns(GROUPED.str.replace(",", ".")).write_csv(
        separator=";", decimal_comma=True
    ),
    "all quoted": FRAME.write_csv(quote_style="always"),
    "spaces round quotes": FRAME.write_csv(quote_style="always").replace(",", " , "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Defects of release 2\n\n" + CLEAN,
    "padded title": "Project,alpha,,,\nExported,2024,,,\n,,,,\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "comments": f"# by hand\n{HEADER}\n# first part\n{BODY}# end\n",
    "units": f"{HEADER}\n,lines,methods,ratio,\n{BODY}",
    "dashes for units": f"{HEADER}\n,-,-,-,\n{BODY}",
    "empty rows": f"\n{HEADER}\n\n{BODY},,,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "repeated header": FRAME.head(120).write_csv() + FRAME.tail(30).write_csv(),
    "totals": CLEAN + f"Total,{FRAME['loc'].sum()},,,{FRAME['bug'].sum()}\n",
    "remark": CLEAN + "\nMeasured on Monday\n",
    "index": "".join(f"{n - 1 if n else ''},{x}\n" for n, x in enumerate(CLEAN.splitlines())),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_any_saving_gives_the_clean_table(saving):
    assert_same(read_table(upload(SAVINGS[saving])), read_table(FRAME))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_excels_encodings_keep_accents(encoding):
    assert_same(read_table(upload(EUROPEAN, encoding=encoding)), read_table(FRAME))


def test_another_encoding_is_pointed_out_and_can_be_named():
    file = upload("file,loc,bug\nшлюз.c,5,1\n", encoding="cp1251")
    assert "--encoding" in read_table(file).notes[0]
    assert read_table(file, encoding="cp1251").ids.to_list() == ["шлюз.c"]


def test_utf8_that_looks_odd_is_still_utf8():
    rows = "".join(f"ó{n},\N{MINUS SIGN}{n % 7},{n % 2}\n" for n in range(40))
    assert read_table(upload(f"file,delta,bug\n{rows}")).features["delta"][1] == -1


@pytest.mark.parametrize("name", ["№", "模块", "€"])
def test_utf8_with_a_single_odd_word_is_still_utf8(name):
    assert read_frame(upload(f"{name};b\n1;2")).columns == [name, "b"]


def test_an_encoding_that_does_not_exist_is_named():
    with pytest.raises(InputError, match="no encoding named 'ansii'"):
        read_table(upload(CLEAN), encoding="ansii")


@pytest.mark.parametrize(
    "text",
    [
        "Report\nof, today\n\nfile;loc;bug\na;1,5;1\nb;2,5;0\nc;3,5;1\n",
        "file;loc;bug\n" + "a;1,5;1\nb;2,5\n" * 9,
        "file,loc,bug\n" + "f(Ljava/lang/String;)V,3,1\n" * 9,
        "file;loc;bug\n" + "l'un, 'deux', trois;3;1\n" * 9,
        "file;loc;bug\n" + "a." * 8000 + ",;3;1\n",
    ],
    ids=["title", "short rows", "signatures", "apostrophes", "long cell"],
)
def test_the_separator_is_found_among_look_alikes(text):
    assert read_frame(upload(text)).columns == ["file", "loc", "bug"]


def test_units_may_stand_over_an_empty_cell():
    assert len(read_table(upload("file,loc,bug\n,lines,-\na.c,5,\nb.c,7,1\n"))) == 2


def test_gzip_is_known_by_content():
    assert_same(read_table(InMemoryFile("x", gzip.compress(CLEAN.encode()))), read_table(FRAME))


@pytest.mark.parametrize("cell", ["", "?", "NA", "n/a", "#DIV/0!", "NaN", "inf", "-inf"])
def test_missing_and_infinite_numbers_are_null_however_late_they_come(cell):
    loc = read_table(upload(f"{CLEAN}z.c,{cell},1,0.5,0\n")).features["loc"]
    assert loc.to_list() == [*FRAME["loc"], None]


@pytest.mark.parametrize(
    ("cell", "number"), [("12%", 0.12), ("1,1 %", 0.011), ("(5)", -5), ("1 234,5", 1234.5)]
)
def test_formatted_numbers(cell, number):
    assert read_table(upload(f"x;bug\n{cell};1\n3;0\n")).features["x"][0] == number


def test_a_number_that_reads_two_ways_is_not_guessed():
    file = upload("loc;bug\n1.234;1\n56;0\n")
    with pytest.raises(InputError, match=r"'1\.234' in data row 1.*--decimal"):
        read_table(file)
    assert read_table(file, decimal=",").features["loc"][0] == 1234
    assert read_table(file, decimal=".").features["loc"][0] == 1.234


def test_thousands_that_come_late_in_a_european_file():
    assert read_table(upload(f"{EUROPEAN}z.c;1.234;1;0,5;0\n")).features["loc"][-1] == 1234


def test_a_module_named_total_is_no_total():
    assert read_table(upload(f"{CLEAN}total,12,1,0.5,0\n")).ids[-1] == "total"


def test_stray_quotes_are_text():
    ids = read_table(upload('file,loc,bug\n5" disk,1,0\n3" disk,2,1\nc,3,0\n')).ids
    assert ids.to_list() == ['5" disk', '3" disk', "c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "It is empty"),
        (f"{HEADER}\n", "no rows"),
        (BODY, "no header"),
        (f"{CLEAN}z.c,1,2,0,5,0\n", "Line 152 has 6 cells"),
        (f"{HEADER}\nz.c,1,2,0,5,0\n{BODY}", "Line 2 has 6 cells"),
        (f'{HEADER}\n"z.c,1,2,0.5,0\n{BODY}', "quotes from line 2"),
        (f"{CLEAN}z.c,1", "cut off"),
        (f"{CLEAN}z.c,about 9,2,0.5,0\n", "'loc' should hold numbers.*'about 9' in data row 151"),
        ("\0\1\2\3", "not UTF-8 text"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"^table.csv: .*{cause}"):
        read_table(upload(text))


def test_an_export_with_repeated_names_keeps_ids_as_written():
    text = 'Export\nIssue key,Issue id,Labels,Labels,Votes\nAB-1,007,"a,\nb",ui,3\nAB-2,8,,no,0\n'
    assert read_frame(upload(text)).to_dict(as_series=False) == {
        "Issue key": ["AB-1", "AB-2"],
        "Issue id": ["007", "8"],
        "Labels": ["a,\nb", None],
        "Labels (2)": ["ui", "no"],
        "Votes": [3, 0],
    }


def test_a_list_of_one_column():
    assert read_frame(upload("bugs\n12\n15\n"))["bugs"].to_list() == [12, 15]


@given(
    st.lists(st.text("a ,;\t|\"\n'é", max_size=8).map("x{}x".format), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_whatever_the_csv_module_writes_is_read_back(names, separator):
    text = io.StringIO()
    rows = [[name, number, number % 2] for number, name in enumerate(names)]
    csv.writer(text, delimiter=separator).writerows([["file", "loc", "bug"], *rows])
    assert read_frame(upload(text.getvalue())).rows() == list(map(tuple, rows))


@given(st.text('ab1.,;\t"\n ?#-', max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        dataset = read_table(upload(f"file,loc,bug\n{text}"))
    except InputError as error:
        message = str(error)
    else:
        assert dataset.features.height == len(dataset.ids) == len(dataset)
        return
    assert message.startswith("table.csv: ")


def test_totals_in_european_notation_are_no_module():
    dataset = read_table(upload("Modul;Zeilen;Fehler\na.c;1.200,5;1\nb.c;80;0\nSumme;1.280,5;1\n"))
    assert dataset.ids.to_list() == ["a.c", "b.c"]


@pytest.mark.parametrize("names", [["0", "1", "2"], ["[*]", "[^a$]", "b"]])
def test_names_that_are_numbers_or_look_like_patterns(names):
    header = ",".join(name.strip("[]") for name in names)
    assert read_table(upload(f"{header},bug\n4,5,6,0\n4,5,7,1\n")).feature_names == names


def test_row_names_as_r_writes_them():
    assert read_table(upload('"loc","bug"\n"1",5,0\n"2",7,1\n')).features.rows() == [(5,), (7,)]
