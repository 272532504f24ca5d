import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from faultcast.core.splits import inner_splits, row_groups, stratified_folds


def test_equal_rows_share_a_group_whatever_their_nans_and_zeros():
    X = np.array([[0.0, np.nan], [-0.0, -np.nan], [1.0, 2.0]])
    assert row_groups(X).tolist() == [0, 0, 1]


def test_a_pair_and_a_copy_of_one_half_form_one_group():
    groups = row_groups(np.array([[1.0], [2.0], [2.0], [3.0]]), np.array([7, 7, 8, 9]))
    assert groups[0] == groups[1] == groups[2] != groups[3]


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 30)), min_size=1), st.integers(2, 10))
def test_groups_stay_whole(rows, n_folds):
    labels, groups = np.array(rows).T
    folds = stratified_folds(labels, groups, n_folds, seed=0)
    assert set(folds) <= set(range(n_folds))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))


@given(st.integers(1, 60), st.integers(1, 200), st.integers(2, 10))
def test_each_class_is_spread_evenly(defective, clean, n_folds):
    labels = np.repeat([1, 0], [defective, clean])
    folds = stratified_folds(labels, np.arange(len(labels)), n_folds, seed=1)
    for part in (folds[labels == 1], folds[labels == 0], folds):
        assert np.ptp(np.bincount(part, minlength=n_folds)) <= 1


def test_the_seed_decides_the_folds():
    labels, groups = np.arange(50) % 2, np.arange(50)
    first, again, other = (stratified_folds(labels, groups, 5, seed) for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


def test_inner_splits_never_train_without_a_class():
    X, y = np.arange(9.0)[:, None], np.array([1] + [0] * 8)
    splits = inner_splits(X, y, 3, seed=0)
    assert len(splits) == 2
    assert all(0 in train for train, _ in splits)
