import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.core.schema import FeatureSchema

SCHEMA = FeatureSchema.of(pl.DataFrame({"LOC_TOTAL": [1.0, 2.0], "kind": ["c", "go"], "wmc": 3.0}))


def test_columns_match_by_name_in_any_order_and_case():
    rows = pl.DataFrame({"WMC": [5], "extra": ["x"], "Kind": ["go"], "loc total": [40]})
    assert SCHEMA.encoded_names == ["LOC_TOTAL", "wmc", "kind=c", "kind=go"]
    assert SCHEMA.encode(rows).tolist() == [[40, 5, 0, 1]]


def test_names_that_differ_only_in_case_stay_apart():
    schema = FeatureSchema(["n", "N"], {})
    assert schema.encode(pl.DataFrame({"N": [2], "n": [1]})).tolist() == [[1, 2]]
    with pytest.raises(InputError, match=r"needs: n\."):
        schema.encode(pl.DataFrame({"N": [2]}))


def test_an_unseen_category_sets_no_flag():
    rows = pl.DataFrame({"LOC_TOTAL": [1], "kind": ["rust"], "wmc": [2]})
    assert SCHEMA.encode(rows).tolist() == [[1, 2, 0, 0]]


def test_text_among_numbers_is_named():
    with pytest.raises(InputError, match=r"'wmc'.*'many'"):
        SCHEMA.encode(pl.DataFrame({"LOC_TOTAL": [1], "kind": ["c"], "wmc": ["many"]}))
