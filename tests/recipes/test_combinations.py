import numpy as np
import polars as pl
import pytest
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier

import faultcast
from faultcast.core.errors import InputError
from faultcast.estimators import BalancedClassifier, SizeClassifier, VarianceSelector
from faultcast.models.fitting import fit_model
from faultcast.models.storage import load_model
from faultcast.recipes.recipe import RecipeChoice

RANDOM = np.random.default_rng(0)
LOC = RANDOM.lognormal(5, 1, 90).round()
BUG = (LOC * RANDOM.lognormal(0, 0.7, 90) > 250).astype(int)
NOISE = RANDOM.normal(size=90)
TABLE = pl.DataFrame({"same": 1.0, "loc": LOC, "noise": NOISE, "bug": BUG})
HALF_LABELLED = TABLE.with_columns(TABLE["bug"].clone().scatter(range(0, 90, 2), None))


def trained(table, recipe, folder):
    faultcast.train(table, folder / "model", recipe)
    return load_model(folder / "model")


def test_the_size_is_not_taken_for_another_column_after_selection():
    dataset = faultcast.read_table(TABLE)
    model = fit_model(dataset, RecipeChoice("size", select="pearson", params={"k": 1}))
    assert (np.diff(model.predict(dataset).risk[np.argsort(LOC)]) >= 0).all()


def test_the_larger_are_buggy_although_that_word_sorts_first():
    model = SizeClassifier().fit(LOC[:, None], np.where(BUG, "buggy", "clean"))
    assert model.predict([[5], [5000]]).tolist() == ["clean", "buggy"]


def test_a_balanced_learner_sees_the_labels_as_given():
    learner = LogisticRegression(class_weight={"buggy": 1000, "clean": 1})
    model = BalancedClassifier(learner).fit(NOISE[:, None], np.where(BUG, "buggy", "clean"))
    assert set(model.predict(NOISE[:, None])) == {"buggy"}


def test_flags_do_not_crowd_out_metrics_in_a_unit_range():
    X = np.column_stack([LOC / LOC.max(), NOISE / 100, np.arange(90) % 2])
    assert VarianceSelector().fit(X, BUG).get_support().tolist() == [True, False, True]


def test_options_match_in_any_letter_case():
    pipeline = faultcast.make_recipe("knn", balance="SMOTE", select="CFS", ensemble="Bagging")
    assert pipeline[-1].balance == "smote"


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (RecipeChoice("knn", params={"n_neighbors": "five"}), "n_neighbors"),
        (RecipeChoice("size", params={"size_column": "loc"}), "size_column must be"),
        (RecipeChoice("math:sqrt"), r"Calling math:sqrt\(\) raised TypeError"),
        (RecipeChoice("absent.py:model"), "there is no file"),
    ],
)
def test_a_slip_in_a_recipe_is_named(choice, cause):
    with pytest.raises(InputError, match=cause):
        fit_model(faultcast.read_table(TABLE), choice)


def test_marks_without_clean_rows_are_explained():
    marked = TABLE.with_columns(pl.col("bug").replace(0, None))
    with pytest.raises(InputError, match="write 0 for a clean row"):
        fit_model(faultcast.read_table(marked))


def test_an_own_imputer_gets_the_gaps(tmp_path):
    gappy = TABLE.with_columns(TABLE["noise"].clone().scatter(range(9), None))
    own = make_pipeline(StandardScaler(), KNNImputer(add_indicator=True), LogisticRegression())
    fitted = trained(gappy, own, tmp_path).estimator[-1]
    assert fitted[1].indicator_.features_.tolist() == [2]


@pytest.mark.filterwarnings("ignore:y contains no unlabeled")
@pytest.mark.parametrize(
    "own", [SelfTrainingClassifier(LogisticRegression()), faultcast.make_recipe("s3vm")]
)
def test_an_own_semi_supervised_learner_gets_the_unknown_rows(own, tmp_path):
    whole, labelled = (
        trained(table, own, tmp_path).provenance.data_digest
        for table in (HALF_LABELLED, HALF_LABELLED.drop_nulls())
    )
    assert whole != labelled


@pytest.mark.parametrize(
    "own",
    [GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=2), MLPClassifier((2,), max_iter=3)],
)
def test_searches_and_perceptrons_can_be_stored(own, tmp_path):
    assert type(trained(TABLE, own, tmp_path).estimator[-1]) is type(own)


def test_one_table_of_results_cannot_label_both_sides():
    named = TABLE.with_columns(file=pl.format("m{}.c", pl.int_range(90)))
    metrics, results = named.drop("bug"), named.select("file", "bug")
    with pytest.raises(InputError, match="labels of the training rows"):
        faultcast.evaluate(metrics, "logistic", test=metrics[30:], join=results, jobs=1)
    apart = faultcast.evaluate(metrics[:60], "logistic", test=metrics[60:], join=results, jobs=1)
    assert apart["size_column"] == "loc"


def test_the_id_and_size_of_training_serve_in_predicting(tmp_path):
    table = TABLE.with_columns(ticket=pl.int_range(90) * 37 % 1009, weight=pl.col("loc") % 50)
    faultcast.train(table, tmp_path / "model", "logistic", id="ticket", size="weight")
    row = faultcast.predict(tmp_path / "model", table[1:3], reasons=False)["rows"][0]
    assert (row["id"], row["lines"]) == ("37", table["weight"][1])


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_evaluate_survives_a_selector_that_falls_back():
    table = TABLE.with_columns(bug=pl.int_range(90) % 30 == 0)
    report = faultcast.evaluate(table, "isdps", jobs=1)
    assert any(split.get("selection_fell_back") for split in report["splits"])


def test_the_output_says_when_the_time_budget_ran_out(tmp_path):
    def said(seconds):
        choice = RecipeChoice("best-of", None, "cfs", None, seconds, {"among": "ridge,qda"})
        return " ".join(faultcast.train(TABLE, tmp_path / f"{seconds}.model", choice).summary)

    assert "ran out while choosing features and members" in said(0)
    assert "ran out" not in said(1000)
