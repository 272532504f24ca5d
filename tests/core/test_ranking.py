import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from faultcast.core.ranking import auc


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 1)), min_size=1))
def test_auc_agrees_with_scikit_learn_under_ties(rows):
    scores, labels = np.array(rows, dtype=float).T
    expected = pytest.approx(roc_auc_score(labels, scores)) if np.ptp(labels) else None
    assert auc(scores, labels) == expected
