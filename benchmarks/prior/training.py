"""Fitting a prior to the labelled snapshots of many repositories."""

from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from faultcast.models.fix_rate.inputs import circumstances, relative, risk_terms
from faultcast.models.fix_rate.lessons import Lesson, newton_step
from faultcast.models.fix_rate.model import FixRateModel
from faultcast.models.fix_rate.prior import Prior

# The reasons and simple rankings quote these; the model has smoother forms of them.
QUOTED_ONLY = ("*_last_year", "age_days", "days_since_change", "authors", "commits")
PENALTY = 5.0
NEWTON_STEPS = 6
DIGITS = 5


def features_of(snapshot):
    return [f for f in snapshot.features if not any(fnmatchcase(f, p) for p in QUOTED_ONLY)]


def fit_prior(pool, features):
    """``pool`` holds each repository's snapshots."""
    snapshots = [snapshot for some in pool.values() for snapshot in some]
    shares = dict(zip(features, _rounded(_fit_shares(snapshots, features)), strict=True))
    prior = Prior(
        len(pool), shares, _rounded(_fit_total(snapshots)), risk_line=[1.0, 0.0, 0.0, 0.0]
    )
    return replace(prior, risk_line=_rounded(_fit_risk_line(snapshots, prior)))


def _fit_shares(snapshots, features):
    """A Poisson regression with a free level for each snapshot: only the spread is learnt."""
    years = [(relative(s, features), s.outcome) for s in snapshots if s.outcome.any()]
    weights = np.zeros(len(features))
    for step in range(NEWTON_STEPS):
        lessons = [Lesson.of(inputs, fixes, weights) for inputs, fixes in years]
        # From equal shares a whole step overshoots.
        weights += newton_step(lessons, PENALTY, pull=-weights) * (1 if step else 0.5)
    return weights


def _fit_total(snapshots):
    X = np.array([circumstances(snapshot)[:-1] for snapshot in snapshots])
    totals = np.array([snapshot.outcome.sum() for snapshot in snapshots])
    regression = PoissonRegressor(alpha=0.02, solver="newton-cholesky")
    # Reweighting makes it a negative binomial fit, in which the busiest do not outvote the rest.
    expected = np.zeros(len(totals))
    for _ in range(4):
        expected = regression.fit(X, totals, 1 / (3 + expected)).predict(X)
    return [*regression.coef_, regression.intercept_]


def _fit_risk_line(snapshots, prior):
    model = FixRateModel(prior)
    terms = np.concatenate([risk_terms(s, model.forecast(s).expected) for s in snapshots])
    fixed = np.concatenate([snapshot.outcome > 0 for snapshot in snapshots])
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return regression.fit(terms, fixed).coef_[0]


def _rounded(values):
    return [round(float(value), DIGITS) for value in values]
