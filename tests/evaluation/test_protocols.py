from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_table
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.protocols import RANDOM, Protocol
from faultcast.evaluation.releases import release_pairs
from tests.support.tables import metrics_dataset, metrics_frame

DAY = np.timedelta64(1, "D")


def dated(rows=200, delay=30):
    times = np.datetime64("2020-01-01") + np.random.default_rng(0).permutation(rows) // 2 * DAY
    return replace(metrics_dataset(rows), observed_at=times, label_known_at=times + delay * DAY)


def in_projects(*names):
    return replace(metrics_dataset(60 * len(names)), projects=pl.Series(np.repeat(names, 60)))


@pytest.mark.parametrize("name", RANDOM)
def test_copies_groups_and_unknown_rows_stay_on_their_side(name):
    rows = np.tile(np.arange(100), 2)
    dataset = replace(metrics_dataset(100).take(rows), groups=rows // 2)
    dataset.labels[:30] = -1
    for split in Protocol(name, repeats=2)(dataset).splits:
        assert not set(dataset.groups[split.train]) & set(dataset.groups[split.test])
        assert dataset.known[split.test].all()


def test_k_fold_tests_each_labelled_row_once_a_repeat_and_trains_on_unknown_ones():
    dataset = metrics_dataset()
    dataset.labels[:40] = -1
    splits = Protocol(folds=5, repeats=2)(dataset).splits
    for repeat in (splits[:5], splits[5:]):
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(40, 240))
        assert np.ptp([dataset.labels[split.test].sum() for split in repeat]) <= 1
    assert set(range(40)) <= set(splits[0].train)
    assert set(splits[0].test) != set(splits[5].test)


def test_hold_out_takes_its_share_of_each_class():
    dataset = metrics_dataset()
    [split] = Protocol("hold-out", test_share=0.25)(dataset).splits
    assert len(split.test) == pytest.approx(60, abs=1)
    assert dataset.labels[split.test].sum() == pytest.approx(dataset.n_defective / 4, abs=0.5)


def test_bootstrap_tests_the_rows_not_drawn():
    splits = Protocol("bootstrap")(metrics_dataset()).splits
    assert {len(split.train) for split in splits} == {240}
    assert np.mean([len(split.test) for split in splits]) / 240 == pytest.approx(0.368, abs=0.02)


def test_dated_rows_walk_forward_with_labels_withheld_until_known():
    dataset = dated()
    plan = Protocol(folds=4)(dataset)
    assert plan.protocol == "walk-forward"
    for split in plan.splits:
        start, train = dataset.observed_at[split.test].min(), split.training_rows(dataset)
        assert train.observed_at.max() < start
        assert (train.known == (train.label_known_at <= start)).all()
        assert not train.known.all()


def test_periods_before_any_label_was_known_are_named_and_skipped():
    plan = Protocol(folds=4)(dated(delay=50))
    assert [split.name for split in plan.splits] == ["from 2020-03-01", "from 2020-03-21"]
    assert "from 2020-01-21" in plan.notes[-1]
    with pytest.raises(InputError, match="known in time"):
        Protocol()(dated(delay=500))


def test_next_release_trains_on_the_last_release_whose_labels_were_known():
    times = np.datetime64("2020-01-01") + np.repeat([0, 200, 400, 600], 60) * DAY
    releases = in_projects("v1", "v2", "v3", "v4")
    plan = Protocol("next-release")(
        replace(releases, observed_at=times, label_known_at=times + 365 * DAY)
    )
    assert [split.name for split in plan.splits] == ["v1 to v3", "v2 to v4"]
    assert "v1 to v2" in plan.notes[-1]


def test_a_later_test_table_sees_no_label_from_its_own_time():
    dataset = dated()
    early = dataset.observed_at < np.datetime64("2020-03-01")
    train, test = dataset.take(early), dataset.take(~early)
    plan = Plan.tested_on(train, test)
    known = plan.splits[0].training_rows(plan.dataset).known
    assert (known == (train.observed_at <= np.datetime64("2020-01-31"))).all()
    assert "withheld" in plan.notes[0]
    assert not len(Plan.tested_on(dataset, test).splits[0].hidden)
    with pytest.raises(InputError, match="not yet known"):
        Plan.tested_on(dated(delay=500).take(early), test)


def test_random_folds_of_dated_rows_carry_a_warning():
    assert "are dated" in Protocol("k-fold")(dated()).notes[0]


@pytest.mark.parametrize(
    "ordered",
    [
        ["camel-2.9.0", "camel-2.10.0", "camel-2.11"],
        ["groovy-1_5_7", "groovy-1_6_BETA_1", "groovy-1_6"],
        ["log4j-1.2", "log4j-1.10", "log4j-2"],
        ["v1.9", "v1.10", "v2"],
    ],
)
def test_releases_follow_their_versions_not_the_order_given(ordered):
    assert release_pairs(ordered[::-1]) == [tuple(ordered[:2]), tuple(ordered[1:])]


def test_next_release_stays_within_a_project():
    plan = Protocol("next-release")(in_projects("ant-1.10", "ant-1.9", "ivy-2"))
    [split] = plan.splits
    assert (split.train[0], split.test[0], split.name) == (60, 0, "ant-1.9 to ant-1.10")
    assert "ivy-2" in plan.notes[0]


def test_every_release_of_a_project_is_left_out_together():
    splits = Protocol("leave-one-project-out")(in_projects("ant-1.6", "PC1", "ant-1.7")).splits
    assert [(s.name, len(s.train), len(s.test)) for s in splits] == [
        ("ant", 60, 120),
        ("PC1", 120, 60),
    ]


def test_a_labelled_share_hides_training_labels_only():
    dataset = metrics_dataset()
    for split in Protocol(labelled=0.1)(dataset).splits:
        train = split.training_rows(dataset)
        assert train.known.sum() == pytest.approx(21.6, abs=1.5)
        assert train.n_defective > 0
        assert not set(split.test) & set(split.train)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"name": "kfold"}, "Did you mean k-fold"),
        ({"folds": 1}, "at least 2 folds"),
        ({"repeats": 0}, "Repeats must"),
        ({"test_share": 1}, "test share"),
        ({"labelled": 10}, "labelled share"),
    ],
)
def test_bad_options_are_refused(options, says):
    with pytest.raises(InputError, match=says):
        Protocol(**options)


@pytest.mark.parametrize(
    "ordered",
    [
        ["sprint9", "sprint10", "sprint11"],
        ["Stand_31.12.2023", "Stand_15.01.2024", "Stand_01.02.2024"],
        ["qa 12-31-2023", "qa 01-15-2024", "qa 02-01-2024"],
    ],
)
def test_numbers_and_dates_in_names_give_the_order(ordered):
    assert release_pairs(sorted(ordered)) == [tuple(ordered[:2]), tuple(ordered[1:])]


def test_folders_name_the_releases_of_files_with_one_name(tmp_path):
    paths = [tmp_path / name / "m.csv" for name in ("shop/1.10", "shop/1.9", "bank/2.0")]
    for path in paths:
        path.parent.mkdir(parents=True)
        metrics_frame(40).write_csv(path)
    dataset = read_table(paths)
    (split,) = Protocol("next-release")(dataset).splits
    assert split.name == "shop/1.9/m.csv to shop/1.10/m.csv"
    assert [s.name for s in Protocol("leave-one-project-out")(dataset).splits] == ["shop", "bank"]


def test_one_table_may_hold_several_releases():
    frame = metrics_frame(160).with_columns(Version=pl.Series(["v1.10", "v1.9"] * 80))
    projects = frame.with_columns(Project=pl.Series(["shop"] * 80 + ["bank"] * 80))

    def tested(protocol, table):
        return [split.name for split in Protocol(protocol)(read_table(table)).splits]

    assert tested("next-release", frame) == ["1.9 to 1.10"]
    assert tested("next-release", projects) == ["shop-1.9 to shop-1.10", "bank-1.9 to bank-1.10"]
    assert tested("leave-one-project-out", projects) == ["shop", "bank"]


def test_a_test_share_alone_asks_for_a_hold_out():
    assert Protocol(test_share=0.5)(metrics_dataset(60)).description == "50% hold-out"
