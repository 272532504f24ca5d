import hashlib
import io
import json
import os
import zipfile
from functools import cache

import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import FunctionTransformer

from faultcast.core.errors import InputError
from faultcast.models import storage
from faultcast.models.fitting import fit_model
from faultcast.models.storage import load_model, model_from_bytes, model_to_bytes, save_model
from faultcast.models.trust import is_trusted
from faultcast.recipes.recipe import RecipeChoice
from tests.support.tables import metrics_dataset


@cache
def stored():
    choice = RecipeChoice("random-forest", params={"n_estimators": 3})
    return model_to_bytes(fit_model(metrics_dataset(), choice))


def member(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def forged(**replacements):
    """The stored model with other contents, under a checksum that fits them."""
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w") as archive:
        for name in ("manifest.json", "estimator.skops"):
            archive.writestr(name, replacements.get(name.split(".")[0]) or member(stored(), name))
    checksum = hashlib.sha256(body.getvalue()).hexdigest()
    return f"faultcast model 1\n{checksum}\n".encode() + body.getvalue()


def test_a_saved_model_keeps_its_scores_schema_and_provenance(tmp_path):
    dataset = metrics_dataset()
    saved = save_model(fit_model(dataset, "logistic", seed=4), tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert (loaded.id, loaded.schema, loaded.provenance) == (
        saved.id,
        saved.schema,
        saved.provenance,
    )
    np.testing.assert_array_equal(loaded.predict(dataset).risk, saved.predict(dataset).risk)


@given(st.data())
def test_any_cut_or_changed_byte_is_refused(data):
    position = data.draw(st.integers(0, len(stored()) - 1) | st.integers(0, 90))
    changed = bytearray(stored())
    changed[position] ^= data.draw(st.integers(1, 255))
    for damaged in (stored()[:position], bytes(changed)):
        with pytest.raises(InputError, match=r"truncated or altered|not a faultcast model|Upgrade"):
            model_from_bytes(damaged)


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        model_from_bytes(b"faultcast model 99\nanything")


def test_a_function_in_the_file_is_never_loaded():
    with pytest.raises(InputError, match=r"does not load: \w+\.getcwd"):
        model_from_bytes(forged(estimator=skops.io.dumps(FunctionTransformer(os.getcwd))))


def test_only_classes_defined_among_our_estimators_are_trusted():
    assert is_trusted("faultcast.estimators.defaults.size.SizeClassifier")
    assert not is_trusted("faultcast.estimators.defaults.size.LogisticRegression")
    assert not is_trusted("faultcast.estimators.base.draw_seed")
    assert not is_trusted("faultcast.estimators.absent.Anything")


@pytest.mark.parametrize(
    ("field", "value"), [("left_child", 10**6), ("right_child", 0), ("feature", 99)]
)
def test_a_tree_that_points_outside_itself_is_refused_before_it_is_used(field, value):
    model = model_from_bytes(stored())
    tree = model.estimator[-1].estimators_[0].tree_
    state = tree.__getstate__()
    nodes = state["nodes"].copy()
    nodes[field][0] = value
    tree.__setstate__(state | {"nodes": nodes, "values": state["values"].copy()})
    with pytest.raises(InputError, match="outside its array"):
        model_from_bytes(forged(estimator=skops.io.dumps(model.estimator)))


def test_a_library_that_scores_differently_is_noticed(monkeypatch):
    manifest = json.loads(member(stored(), "manifest.json"))
    manifest["libraries"]["scikit-learn"] = "1.0.0"
    older = forged(manifest=json.dumps(manifest))
    assert model_from_bytes(older).threshold == manifest["threshold"]
    original = RandomForestClassifier.predict_proba
    monkeypatch.setattr(RandomForestClassifier, "predict_proba", lambda *a: original(*a) * 0.99)
    with pytest.raises(InputError, match=r"no longer gives the scores.*scikit-learn 1\.0\.0"):
        model_from_bytes(older)


def test_contents_past_the_limit_are_not_unpacked(monkeypatch):
    data = stored()
    monkeypatch.setattr(storage, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        model_from_bytes(data)


def test_an_estimator_that_could_not_be_loaded_is_not_saved(tmp_path):
    model = model_from_bytes(stored())
    model.estimator.steps.insert(0, ("own", FunctionTransformer(np.nan_to_num)))
    with pytest.raises(InputError, match="cannot be stored"):
        save_model(model, tmp_path / "m")
    assert not list(tmp_path.iterdir())
