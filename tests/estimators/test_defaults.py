import numpy as np
import pytest

from faultcast.core.ranking import auc
from faultcast.estimators import BlendClassifier
from faultcast.estimators.defaults.ranks import RankScale
from faultcast.estimators.defaults.ratio_forest import RatioForest, RatioForests


def modules(seed):
    """Six metrics that all follow size. The defect lies in the ratio of the first two."""
    random = np.random.default_rng(seed)
    logs = random.normal(5, 2, (300, 1)) + random.normal(0, 0.2, (300, 6))
    return logs, (logs[:, 0] - logs[:, 1] > 0.15).astype(int)


def test_the_forests_find_a_ratio_that_no_metric_shows():
    (logs, y), (later, later_y) = modules(0), modules(1)
    assert max(abs(auc(column, later_y) - 0.5) for column in later.T) < 0.12
    assert auc(RatioForests().fit(logs, y, 40, 0, None).risk(later), later_y) > 0.95


@pytest.mark.parametrize("trees", [1, 10])
def test_the_draws_share_exactly_the_trees_asked_for(trees):
    logs, y = modules(0)
    members = BlendClassifier(trees, random_state=0).fit(np.exp(logs), y).forest_.members_
    assert sum(len(member.forest_.estimators_) for member in members) == trees
    assert len({member.pairs_.tobytes() for member in members}) == len(members)


def test_trees_that_would_read_past_a_row_are_refused():
    logs, y = modules(0)
    forest = RatioForest().fit(logs, y, 2, 0, None)
    forest.pairs_, forest.slopes_ = forest.pairs_[:, :1], forest.slopes_[:1]
    with pytest.raises(ValueError, match="do not fit its columns"):
        forest.risk(logs)


def test_a_rank_leads_back_to_its_value_in_each_column():
    X = np.column_stack([np.arange(100.0) ** 2, np.repeat([-3.0, 7.0], 50)])
    scale, between = RankScale().fit(X), np.array([[30.0, 1.0]])
    assert scale.values_at(scale.transform(between)[0], np.arange(2)) == pytest.approx(between[0])
