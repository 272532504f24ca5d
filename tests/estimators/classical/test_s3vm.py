import numpy as np
import pytest

from faultcast.estimators import S3VM
from tests.support.partly_labelled import errors_with_and_without_unlabelled, hidden_factor


def test_the_unlabelled_loss_halves_the_errors():
    model = S3VM(C=3, unlabelled_weight=3, random_state=0)
    with_rows, without_rows = errors_with_and_without_unlabelled(model)
    without_loss = errors_with_and_without_unlabelled(model.set_params(unlabelled_weight=0))[0]
    assert with_rows < min(without_rows, without_loss) / 2


@pytest.mark.parametrize("balance", ["none", "oversample"])
def test_unlabelled_rows_keep_the_balance_of_the_labels(balance):
    X, y, *_ = hidden_factor(0, rows=300, per_class=6)
    y[np.flatnonzero(y == 1)[2:]] = -1
    model = S3VM(C=10, unlabelled_weight=10, balance=balance, random_state=0).fit(X, y)
    assert model.margins(X[y == -1]).mean() == pytest.approx((2 - 6) / 8)


def test_minus_one_is_unknown_beside_named_classes():
    y = np.array(["clean", -1, -1, "faulty"], dtype=object)
    model = S3VM().fit([[0], [1], [8], [9]], y)
    assert model.predict([[1], [8]]).tolist() == ["clean", "faulty"]


@pytest.mark.parametrize(("y", "found"), [([1, -1, -1], "one class"), ([-1, -1, -1], "none")])
def test_unknown_rows_never_stand_in_for_a_class(y, found):
    with pytest.raises(ValueError, match=f"besides -1, and these rows hold {found}"):
        S3VM().fit([[0], [1], [2]], y)
