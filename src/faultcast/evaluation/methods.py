"""What is compared: a recipe, a user's own estimator, or the size baseline."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.dataset import Dataset
from faultcast.estimators.defaults.size import SizeClassifier
from faultcast.models.model import bounded
from faultcast.recipes.assemble import assemble
from faultcast.recipes.catalog import find_recipe
from faultcast.recipes.own import own_recipe
from faultcast.recipes.recipe import Recipe, RecipeChoice


@dataclass(frozen=True)
class Method:
    """A recipe under the name that reports give it.

    Attributes
    ----------
    definition
        Stands in for a recipe that is not in the catalog.
    size_only
        It is shown nothing but each row's size.
    """

    name: str
    choice: RecipeChoice
    definition: Recipe | None = None
    size_only: bool = False

    @classmethod
    def of(cls, given: Any, name: str | None = None) -> Method:
        """From a recipe's name, a RecipeChoice, a Recipe, or a classifier or what makes one.

        Examples
        --------
        >>> from sklearn.naive_bayes import GaussianNB
        >>> Method.of("logistic").name, Method.of(GaussianNB()).name
        ('logistic', 'GaussianNB')
        """
        if isinstance(given, Method):
            return replace(given, name=name or given.name)
        if isinstance(given, str | RecipeChoice):
            choice = RecipeChoice.of(given)
            return cls(name or str(choice), choice, size_only=choice == SIZE_BASELINE.choice)
        if isinstance(given, Recipe):
            name = name or given.summary
            return cls(name, RecipeChoice(name), given)
        name = name or getattr(given, "__name__", type(given).__name__)
        return cls.of(own_recipe(name, given))

    @property
    def in_catalog(self) -> bool:
        return self.definition is None and ":" not in self.choice.name

    @property
    def recipe(self) -> Recipe:
        return self.definition or find_recipe(self.choice.name)

    def pipeline(self) -> Any:
        """The unfitted pipeline. Making it finds a wrong name or option before any long work."""
        return assemble(self.recipe, self.choice, 0)

    def view(self, dataset: Dataset) -> Dataset:
        """The dataset as this method may see it."""
        if (sizes := self.sizes(dataset)) is None:
            return dataset
        return replace(dataset, features=pl.DataFrame({"size": sizes}), size_column="size")

    def sizes(self, dataset: Dataset) -> Floats | None:
        """What a size-only method ranks by; the median where missing."""
        if not self.size_only:
            return None
        sizes = dataset.effort
        if sizes is None and dataset.size_column in dataset.feature_names:
            sizes = dataset.features[dataset.size_column].to_numpy()
        if sizes is None or np.isnan(sizes).all():
            # The choice of the column looks at no label.
            X, known = bounded(dataset.X), dataset.known
            sizes = X[:, SizeClassifier().fit(X[known], dataset.labels[known]).size_column_]
        stated = sizes[~np.isnan(sizes)]
        return np.where(np.isnan(sizes), np.median(stated) if len(stated) else 0, sizes)

    def on_one_thread(self) -> Method:
        """For when other cells fill the other cores."""
        parameters = self.pipeline().get_params().items()
        single = {name: 1 for name, value in parameters if name.endswith("n_jobs") and value == -1}
        return replace(self, choice=replace(self.choice, params=single | self.choice.params))


SIZE_BASELINE = Method("size baseline", RecipeChoice("size"), size_only=True)
