"""The first steps that recipes share."""

from faultcast import estimators
from faultcast.recipes.recipe import Steps


def logged() -> Steps:
    return [("scale", estimators.LogScaler())]


def in_unit_range() -> Steps:
    from sklearn.preprocessing import MinMaxScaler

    return [("scale", MinMaxScaler())]
