from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.core.errors import InputError
from faultcast.datasets.tables.arff import parse_arff
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.read import read_table
from tests.support.table_files import upload

HEADER = """% Made up, with @data in a comment
@RELATION 'a test'
@attribute 'file name' string
@ATTRIBUTE loc INTEGER [0,9] % lines
@attribute\t"v(g)"\treal
@attribute bug{ no , 'yes'}

@DATA
"""
ROWS = [("a.c", 3, 1.5, "yes"), ("b.c", 0, None, "no")]


def parse(body, header=HEADER):
    return parse_arff(header + body, Limits())


@pytest.mark.parametrize(
    "body",
    [
        "a.c,3,1.5,yes\nb.c,0,?,no\n",
        "'a.c',3,1.5,'yes'\n% between\n\n'b.c',0,?,no",
        ' "a.c" , 3 , 1.5 , yes % after\nb.c, 0, ?, no,\n',
        "a.c 3 1.5 yes\nb.c\t0\t?\tno\n",
        "{0 a.c, 1 3, 2 1.5, 3 yes}\n{0 'b.c', 2 ?}\n",
    ],
)
def test_every_way_to_write_rows(body):
    frame = parse(body).frame
    assert frame.columns == ["file name", "loc", "v(g)", "bug"]
    assert frame.rows() == ROWS


def test_weights_are_read_and_pointed_out():
    table = parse("a.c,3,1.5,yes,{2}\n{0 b.c, 2 ?}, {0.5}\n")
    assert table.frame.rows() == ROWS
    assert "weights" in table.notes[0]


@pytest.mark.parametrize(
    ("declared", "cell"),
    [("", "2024-02-01T13:05:00"), ("\"dd/MM/yyyy 'at' HH:mm\"", "'01/02/2024 at 13:05'")],
)
def test_dates(declared, cell):
    table = parse(cell, f"@relation r\n@attribute day date {declared}\n@data\n")
    assert table.frame.rows() == [(datetime(2024, 2, 1, 13, 5),)]


def test_the_label_does_not_depend_on_the_order_of_its_values():
    for values in ("{Y,N}", "{N,Y}"):
        text = (
            f"@relation r\n@attribute loc real\n@attribute Defective {values}\n@data\n1,Y\n2,?\n3,N"
        )
        assert read_table(upload(text, "named.txt")).labels.tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("a.c,3,1.5,yes\nb.c,0,1\n", "Line 10 has 3 values for 4"),
        ("a.c,3,1.5,yes,no\n", "Line 9 has 5 values"),
        ("a.c,many,1.5,yes\n", "Line 9: loc is numeric, but holds 'many'"),
        ("'a.c,3,1.5,yes\n", "Line 9 has a quote"),
        ("{7 1}\n", "'7' is not the number of an attribute"),
        ("{1 1\n", "should be a sparse row"),
    ],
)
def test_a_bad_row_is_named(body, cause):
    with pytest.raises(InputError, match=cause):
        parse(body)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("@relation r\n@attribute a real\n", "no @data"),
        ("@relation r\n@data\n", "no attributes"),
        ("@relation r\n@attribute bag relational\n@data\n", "'relational'"),
        ("@relation r\n@attribute a\n@data\n", "Line 2"),
    ],
)
def test_a_bad_header_is_named(header, cause):
    with pytest.raises(InputError, match=cause):
        parse("", header)


def test_sparse_rows_are_read_and_numbered_across_batches():
    header, body = "@attribute a real\n@data\n", "{}\n{0 2}\n" * 2500
    assert parse(body, header).frame["a"].to_list() == [0, 2] * 2500
    with pytest.raises(InputError, match="Line 5003: a is numeric"):
        parse(body + "{0 x}", header)


TEXTS = st.none() | st.text("ab ,%{}'\"\\\n\t?é", max_size=6).map("x{}x".format)
NUMBERS = st.none() | st.just(0.0) | st.floats(allow_nan=False, allow_infinity=False)


@given(
    st.lists(st.tuples(TEXTS, NUMBERS, TEXTS, NUMBERS, st.booleans()), max_size=6),
    st.sampled_from("'\""),
    st.sampled_from([",", ", ", " ,\t"]),
)
def test_written_rows_are_read_back(rows, quote, comma):
    def cell(value):
        if not isinstance(value, str):
            return "?" if value is None else repr(value)
        escaped = value.replace("\\", "\\\\").replace(quote, f"\\{quote}").replace("\n", "\\n")
        return quote + escaped + quote

    def line(*values, sparse):
        if not sparse:
            return comma.join(map(cell, values))
        return "{" + comma.join(f"{n} {cell(v)}" for n, v in enumerate(values) if v != 0) + "}"

    header = "".join(f"@attribute a{n} {kind}\n" for n, kind in enumerate(["string", "real"] * 2))
    body = "\n".join(line(*row[:4], sparse=row[4]) for row in rows)
    assert parse(body, f"{header}@data\n").frame.rows() == [row[:4] for row in rows]


@given(st.integers(0, len(HEADER) + 20), st.text("a1 ,%{}'\"\\\n?@", max_size=12))
def test_damage_is_read_or_refused(position, damage):
    text = HEADER + "a.c,3,1.5,yes\n{0 b.c, 2 ?}\n"
    with suppress(InputError):
        assert parse_arff(text[:position] + damage + text[position:], Limits()).frame.width >= 3
