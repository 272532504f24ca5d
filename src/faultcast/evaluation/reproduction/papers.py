"""Every paper by its letter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

from faultcast.core.dataset import Dataset
from faultcast.core.errors import unknown_name
from faultcast.evaluation.reproduction.experiments import Settings, Study
from faultcast.evaluation.reproduction.runner import Runner
from faultcast.recipes.catalog import find_recipe


@dataclass(frozen=True)
class Paper:
    """Where a paper's study is, and what it needs.

    Attributes
    ----------
    folder
        Holds ``study.py``, whose ``study`` takes the datasets, the settings and a runner.
    recipe
        One of its recipes, which knows its title.
    tables
        For each dataset, by the paper's name for it, the public sets that are read as one.
    """

    folder: str
    recipe: str
    tables: Mapping[str, Sequence[str]]

    @property
    def title(self) -> str:
        return str(find_recipe(self.recipe).paper)

    def study(self, datasets: Sequence[Dataset], settings: Settings, runner: Runner) -> Study:
        module = import_module(f".{self.folder}.study", __package__)
        found: Study = module.study(datasets, settings, runner)
        return found


def _each(collection: str, names: str) -> dict[str, list[str]]:
    return {name: [f"{collection}/{name}"] for name in names.split()}


PAPERS = {
    "A": Paper("decision_forests", "cs-forest", _each("nasa", "CM1 KC1 KC3 MW1 PC1 PC3 PC4 PC5")),
    "B": Paper("learning_paradigms", "stacking", _each("promise", "kc1")),
    "C": Paper("dynamic_classifier", "dynamic", {"unified": ["unified/parts60"]}),
    "D": Paper("fusion_system", "isdps", {"fused": ["NASA-5"]}),
    "E": Paper(
        "average_probability",
        "ape",
        _each("promise", "ant-1.7 camel-1.6") | _each("nasa/original", "KC3 MC1 PC2 PC4"),
    ),
}


def find_paper(letter: str) -> Paper:
    if letter.upper() not in PAPERS:
        raise unknown_name("paper", letter, PAPERS)
    return PAPERS[letter.upper()]
