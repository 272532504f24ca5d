from datetime import datetime

import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.dates import holds_dates, parse_times
from faultcast.datasets.tables.read import read_for_scoring, read_table

DAY, TIME = datetime(2024, 3, 25), datetime(2024, 3, 25, 13, 5)


@pytest.mark.parametrize(
    ("written", "time"),
    [
        *((day, DAY) for day in ["2024-03-25", "25.03.2024", "3/25/2024", "25 Mar 2024"]),
        *(
            (day, DAY)
            for day in ["March 25, 2024", "20240325", 20240325, 45376, "3/25/24", "25.03.24"]
        ),
        *(
            (time, TIME)
            for time in ["2024-03-25T13:05:00Z", "2024/3/25 13:05", "3/25/2024 1:05 PM"]
        ),
        *((time, TIME) for time in ["2024-03-25T18:35:00+05:30", "Mon Mar 25 08:05:00 2024 -0500"]),
        *((time, TIME) for time in [1711371900, 1711371900000, "2024-03-25 13:05:00 UTC"]),
    ],
)
def test_spellings(written, time):
    assert parse_times(pl.Series([written, None])).to_list() == [time, None]


def test_one_date_settles_the_order_for_all():
    assert parse_times(pl.Series(["01/02/2024", "25/03/2024"]))[0] == datetime(2024, 2, 1)
    assert parse_times(pl.Series(["01/02/2024", "03/25/2024"]))[0] == datetime(2024, 1, 2)


def test_an_open_order_is_not_guessed():
    frame = pl.DataFrame({"commit_date": ["01/02/2024", "03/04/2024"], "la": 1, "bug": 0})
    with pytest.raises(InputError, match=r"'01/02/2024' in data row 1.*--date-format"):
        read_table(frame)
    assert read_table(frame, date_format="%d/%m/%Y").observed_at[0] == datetime(2024, 2, 1)
    assert read_table(frame, drop=["commit_date"]).observed_at is None


@pytest.mark.parametrize("cell", ["soon", "2024-02-31"])
def test_what_is_no_date_is_named(cell):
    with pytest.raises(InputError, match=f"'{cell}' in data row 2"):
        parse_times(pl.Series("date", ["2024-03-25", cell]))


def test_other_dates_are_neither_features_nor_times_unless_chosen():
    frame = pl.DataFrame({"created_at": [1711371900], "loc": 1, "bug": 0})
    assert (read_table(frame).feature_names, read_table(frame).observed_at) == (["loc"], None)
    assert read_table(frame, time="created_at").observed_at[0] == TIME


def test_a_kept_date_is_the_same_number_in_training_and_scoring():
    frame = pl.DataFrame({"born": [TIME], "bug": 0})
    assert read_table(frame, keep="born").features.rows() == [(1711371900,)]
    assert read_for_scoring(frame, ["born"]).features.rows() == [(1711371900,)]


@pytest.mark.parametrize(
    "versions",
    [
        "4.8.12 4.9.10",
        "4.8.12 5.1.3 6.2.11",
        "1.0.12 2.0.12",
        "18.17.10 20.1.10",
        "2024.1.3 2023.2.1",
    ],
)
def test_versions_are_no_dates(versions):
    frame = pl.DataFrame({"compiler": versions.split() * 5, "loc": 1, "bug": 0})
    assert read_table(frame).feature_names == ["compiler", "loc"]


@pytest.mark.parametrize(
    "days", [["04.08.12"], ["4.8.2012"], ["4.8.12", "25.9.12"], ["4.8.12 9:30"], ["2024.1.25"]]
)
def test_dates_with_points_are_no_versions(days):
    assert holds_dates(pl.Series(days))


@pytest.mark.parametrize("day", ["01.03.2024", "1.3.24", "2024-03", "20240301"])
def test_days_with_points_and_months_beside_marks_for_no_date(day):
    times = parse_times(pl.Series([day, "-", "NA"]))
    assert times.to_list() == [datetime(2024, 3, 1), None, None]


def test_a_test_table_has_no_labels_in_a_period_that_knows_only_defects():
    days = [datetime(2024, 1, day) for day in (1, 2, 3, 4)]
    frame = pl.DataFrame(
        {"loc": 5, "bug": [1, 0, 1, None], "observed_at": days, "label_known_at": days}
    )
    assert read_for_scoring(frame, ["loc"], labelled=True).labels.tolist() == [1, 0, -1, -1]
