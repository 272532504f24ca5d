"""Models stored by a released format open and score as they did.

Never rewrite a fixture. For a new recipe or format version, add the missing ones with
``python -m tests.models.test_released_models``.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from faultcast.models.fitting import fit_model
from faultcast.models.storage import FORMAT_VERSION, load_model, save_model
from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.recipe import RecipeChoice
from faultcast.recipes.selection import SELECTORS
from tests.support.contract_tables import merged
from tests.support.tables import metrics_dataset

FIXTURES = Path(__file__).parent / "fixtures"
ROWS = np.array([[20, 3, 5, 4, 9], [90, 30, np.nan, 10, 2], [400, 80, 200, 1, 30]])

CHOICES = {
    **{name: RecipeChoice(name, params=merged("QUICK_RECIPES").get(name, {})) for name in RECIPES},
    **{f"select-{name}": RecipeChoice("logistic", "smote", select=name) for name in SELECTORS},
}


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("*/*.model")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_stored_model_gives_the_risks_it_gave(path):
    expected = json.loads((path.parent / "risks.json").read_text())[path.stem]
    np.testing.assert_allclose(load_model(path).risk(ROWS), expected, atol=1e-5)


def test_every_version_recipe_and_selector_has_a_fixture():
    assert all((FIXTURES / f"v{n}" / "auto.model").exists() for n in range(1, FORMAT_VERSION + 1))
    assert set(CHOICES) <= {path.stem for path in (FIXTURES / f"v{FORMAT_VERSION}").iterdir()}


def add_missing_fixtures():
    folder = FIXTURES / f"v{FORMAT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / "risks.json"
    risks = json.loads(index.read_text()) if index.exists() else {}
    for name in CHOICES.keys() - risks.keys():
        model = save_model(fit_model(metrics_dataset(60), CHOICES[name]), folder / f"{name}.model")
        risks[name] = model.risk(ROWS).tolist()
    index.write_text(json.dumps(risks, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    add_missing_fixtures()
