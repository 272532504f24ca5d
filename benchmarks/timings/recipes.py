"""Each recipe of the catalogue: fitted in Python, by ``train``, and as a job of the server."""

from functools import partial

from benchmarks.timings.case import Call, Case, Peer, Program
from benchmarks.timings.commands import FOREST
from benchmarks.timings.server import training_cost
from faultcast.recipes.catalog import RECIPES


def recipe_cases(every_size):
    """The interfaces add to a fit what ``train`` shows, so by default only Python goes large."""
    forest = Peer("a forest", Call(partial(_fit_and_score, None)))
    inputs = "rows" if every_size else "small"
    for name in RECIPES:
        train = Program(f"train {{input}} -o {{output}}/model --recipe {name}")
        yield Case(name, "", "Python", "rows", Call(partial(_fit_and_score, name)), forest)
        yield Case(name, "", "CLI", inputs, train, FOREST[0])
        yield Case(name, "", "HTTP", inputs, partial(training_cost, name), FOREST[0])


def _fit_and_score(recipe, table, _):
    """Without a recipe, scikit-learn's forest of 100 trees."""
    from sklearn.ensemble import RandomForestClassifier

    from faultcast import make_recipe, read_table

    dataset = read_table(table.path)
    X, y = dataset.X, dataset.y
    model = make_recipe(recipe, 0) if recipe else RandomForestClassifier(100, random_state=0)
    return lambda: model.fit(X, y).predict_proba(X)
