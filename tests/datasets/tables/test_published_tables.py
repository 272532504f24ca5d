"""The published files, against the counts that their publishers and other readers give."""

import numpy as np
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_table

pytestmark = pytest.mark.public_data

FEATURES = {
    "promise/ck/*": 20,
    "promise/nasa2004/*": 21,
    "unified/reduced14/*": 14,
    "jira/*": 65,
    "aeeem/arff/*": 61,
    "jit/zeng2021/*": 14,
    "jit/kamei/*": 14,
}


@pytest.fixture
def files(public):
    return lambda pattern: sorted((public / "data").glob(pattern))


@pytest.mark.parametrize(
    ("pattern", "rows", "defective", "features"),
    [
        ("nasa/clean/CM1.arff", 327, 42, 37),
        ("nasa/clean/KC1.arff", 1162, 294, 21),
        ("nasa/clean/KC3.arff", 194, 36, 39),
        ("nasa/clean/MW1.arff", 250, 25, 37),
        ("nasa/clean/PC[134].arff", 679 + 1053 + 1270, 55 + 130 + 176, 37),
        ("nasa/clean/PC5.arff", 1694, 458, 38),
        ("promise/nasa2004/kc1.arff", 2109, 326, 21),
        ("promise/ghpr/*", 6052, 3026, 21),
        ("unified/parts60/*", 34_063, 5754, 60),
        ("unified/reduced14/*", 47_367, 8772, 14),
        ("messy/equinox*", 324, 129, 15),
        ("messy/jm1*", 10_885, 2106, 21),
        ("messy/kc2*", 522, 107, 21),
        ("messy/pc1*", 1109, 77, 21),
    ],
)
def test_counts(files, pattern, rows, defective, features):
    dataset = read_table(files(pattern))
    assert (len(dataset), dataset.n_defective) == (rows, defective)
    assert dataset.features.width == features


@pytest.mark.parametrize("pattern", FEATURES)
def test_each_file_has_its_metrics_and_nothing_else(files, pattern):
    assert {read_table(file).features.width for file in files(pattern)} == {FEATURES[pattern]}


def test_no_nasa_metric_is_taken_for_something_else(files):
    nasa = files("nasa/*/*")
    assert len(nasa) > 10
    for file in [*nasa, *files("messy/mc2*")]:
        if file.stat().st_size > 100:
            assert all(note.endswith(": empty.") for note in read_table(file).notes), file


def test_aeeem_joined_gives_the_labels_of_its_arff(files):
    first, *others = files("aeeem/original/jdt/*")
    dataset = read_table(first, join=others)
    assert dataset.n_defective == read_table(files("aeeem/arff/JDT.arff")).n_defective
    assert dataset.features.width == 5 + 15 + 5 + 17
    assert all("Until" in name for name in dataset.feature_names if "bugs" in name.lower())


def test_ghpr_pairs(files):
    dataset = read_table(files("promise/ghpr/*"))
    assert np.bincount(dataset.groups, dataset.labels).tolist() == [1] * 3026


def test_commits_have_dates_and_effort(files):
    zeng, kamei = map(read_table, files("jit/zeng2021/jdt*") + files("jit/kamei/bugzilla*"))
    assert (str(zeng.observed_at[0]), zeng.effort[0]) == ("2014-01-02T12:34:39", 26)
    assert (str(kamei.observed_at[0]), kamei.effort[0]) == ("2001-12-12T17:41:00", 135)


@pytest.mark.parametrize(
    ("pattern", "cause"), [("messy/kc4*", "no rows"), ("messy/labor*", "--label")]
)
def test_refusals(files, pattern, cause):
    with pytest.raises(InputError, match=cause):
        read_table(files(pattern))
