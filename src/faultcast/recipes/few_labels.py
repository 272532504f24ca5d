"""Recipes that also learn from rows with no label."""

from collections.abc import Callable
from typing import Any

from faultcast import estimators
from faultcast.recipes.recipe import Recipe
from faultcast.recipes.scaling import logged
from faultcast.recipes.supervised import PAPER


def _recipe(summary: str, learner: Callable[[], Any], extra: str | None = "neural") -> Recipe:
    return Recipe(summary, learner, logged, paper=PAPER, learns_from_unknown=True, extra=extra)


RECIPES = {
    "semi-autoencoder": _recipe(
        "Semi-supervised: an autoencoder trained jointly with a classifier",
        lambda: estimators.SemiSupervisedAutoencoder(),
    ),
    "s3vm": _recipe(
        "Semi-supervised: an SVM whose boundary avoids unlabelled rows",
        lambda: estimators.S3VM(),
        extra=None,
    ),
    "semi-gan": _recipe(
        "Semi-supervised: the discriminator of a GAN",
        lambda: estimators.SemiSupervisedGAN(),
    ),
    "autoencoder": _recipe(
        "Self-supervised: logistic regression on a denoising autoencoder's code",
        lambda: estimators.PretrainedClassifier(estimators.Autoencoder()),
    ),
    "simclr": _recipe(
        "Self-supervised: logistic regression on a contrastive embedding",
        lambda: estimators.PretrainedClassifier(estimators.SimCLR()),
    ),
    "byol": _recipe(
        "Self-supervised: logistic regression on a bootstrapped embedding",
        lambda: estimators.PretrainedClassifier(estimators.BYOL()),
    ),
}
