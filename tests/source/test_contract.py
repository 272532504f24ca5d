"""What holds in every language. A new one needs a cart in tests/support/sources.py."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.source.languages import LANGUAGES
from faultcast.source.measure import measure_sources
from faultcast.source.records import LEVELS, FileMetrics
from tests.support.sources import CARTS, measure

every_language = pytest.mark.parametrize("ending", CARTS)


def test_every_language_has_a_cart():
    assert {LANGUAGES[ending] for ending in CARTS} == set(LANGUAGES.values())


@every_language
def test_the_same_function_has_the_same_metrics(ending):
    found = measure(f"cart.{ending}", CARTS[ending])
    total = found.functions.rows()[0]
    expected = {
        **{"name": "total", "owner": "" if ending == "c" else "Cart", "parameters": 2},
        **{"cyclomatic": 5, "branches": 3, "loops": 1, "logical_operators": 1, "nesting": 2},
        **{"cognitive": 6, "essential_complexity": 4, "design_complexity": 3},
        **{"exits": 2, "calls": 1, "comment_lines": 1, "blank_lines": 1, "mixed_lines": 0},
    }
    assert {key: total[key] for key in expected} == expected
    lines = CARTS[ending].splitlines()
    assert "total" in lines[total["line"] - 1]
    assert "return" in "".join(lines[total["end_line"] - 2 : total["end_line"]])
    assert found.file["parse_errors"] == 0
    assert found.file["lines"] == len(lines)


@pytest.mark.parametrize("ending", [ending for ending in CARTS if ending != "c"])
def test_the_same_class_has_the_same_metrics(ending):
    found = measure(f"cart.{ending}", CARTS[ending])
    [cart] = found.classes.rows()
    bases = [] if ending in ("go", "rs") else ["Base"]
    expected = {"name": "Cart", "wmc": 7, "nom": 3, "rfc": 5, "lcom": 1, "fields": 1}
    assert {key: cart[key] for key in expected} == expected
    assert found.bases == [bases]
    assert cart["cbo"] == 1 + len(bases)


@every_language
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_line_endings_and_encodings_change_nothing(ending, encoding):
    text = CARTS[ending].replace("so on", "déjà vu")
    assert not text.isascii()
    saved = text.replace("\n", "\r\n").removesuffix("\r\n").encode(encoding)
    assert measure(f"A.{ending}", saved).to_bytes() == measure(f"a.{ending}", text).to_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "latin-1"])
@pytest.mark.parametrize("start", ["", "#©±½¿\n", "é = 1\n", "#\n" * 1000], ids=len)
def test_names_keep_their_letters(start, encoding):
    found = measure("a.py", f"{start}def größe(): pass\n".encode(encoding))
    assert found.functions.names == ["größe"]


@every_language
def test_an_empty_file_has_only_zeros(ending):
    [row] = measure(f"a.{ending}", "").file.rows()
    assert {key for key, value in row.items() if value} == {"line", "start_line"}


@given(st.sampled_from(sorted(CARTS)), st.lists(st.tuples(*[st.integers(0, 420)] * 2), max_size=4))
def test_broken_files_are_measured_soundly_and_apart(ending, cuts):
    cart = CARTS[ending]
    sources = [(f"a.{ending}", (cart[:end] + cart[end + gap :]).encode()) for end, gap in cuts]
    for (path, content), (_, found) in zip(sources, measure_sources(sources), strict=True):
        stored = measure(path, content).to_bytes()
        assert found.to_bytes() == stored == FileMetrics.from_bytes(stored).to_bytes()
        for units in map(found.units, LEVELS):
            kinds = units["code_lines"] + units["comment_lines"] + units["blank_lines"]
            assert (kinds == units["lines"]).all()
            assert (units["end_line"] <= found.file["lines"]).all()
            assert all((np.isfinite(v) & (v >= 0)).all() for v in units.columns().values())
