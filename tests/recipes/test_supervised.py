import pytest

from faultcast import make_recipe
from faultcast.core.ranking import auc
from faultcast.models.storage import dump_estimator, load_estimator
from faultcast.recipes.supervised import LEARNERS
from tests.support.tables import metrics_dataset

pytestmark = pytest.mark.filterwarnings("error::FutureWarning", "error::DeprecationWarning")

TRAIN, TEST = metrics_dataset(200), metrics_dataset(300, seed=1)


def unseen_auc(pipeline):
    return auc(pipeline.predict_proba(TEST.X)[:, 1], TEST.y)


@pytest.mark.parametrize("ensemble", ["bagging", "boosting"])
@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_works_in_both_ensembles(name, ensemble):
    pipeline = make_recipe(name, 0, ensemble=ensemble)
    sizes = [path for path in pipeline.get_params() if path.endswith("n_estimators")]
    pipeline.set_params(**dict.fromkeys(sizes, 4)).fit(TRAIN.X, TRAIN.y)
    assert unseen_auc(load_estimator(dump_estimator(pipeline))) > 0.62


def test_the_stack_has_all_eleven_members():
    pipeline = make_recipe("stacking", 0, n_folds=2).fit(TRAIN.X, TRAIN.y)
    assert pipeline[-1].final_estimator_.n_features_in_ == 11
    assert unseen_auc(pipeline) > 0.8
