"""The fusion system, with an answer from each classifier and ensemble inside it."""

from faultcast.core.dataset import Dataset
from faultcast.evaluation.plan import Split
from faultcast.evaluation.reproduction.answers import ONLY, Answers, fit_once, flagged_above
from faultcast.models.findings import findings
from faultcast.models.model import defect_scores
from faultcast.recipes.recipe import RecipeChoice

ON_TRAINING_ROWS = "trained on: "


def system(dataset: Dataset, split: Split, choice: RecipeChoice) -> Answers:
    model, predictions = fit_once(dataset, split, choice), {}
    pipeline = model.estimator
    for prefix, rows in (("", split.test), (ON_TRAINING_ROWS, split.train)):
        X = model.schema.encode(dataset.features[rows])
        risks = pipeline[-1].member_risks(pipeline[:-1].transform(X))
        risks[ONLY] = defect_scores(pipeline, X)
        for name, risk in risks.items():
            predictions[prefix + name] = flagged_above(risk, dataset.labels[rows])
    return Answers(predictions, findings(model))
