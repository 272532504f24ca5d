import json
import os
import zipfile
from contextlib import suppress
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
from faultcast.workflows.predict import predict
from tests.support.model_files import damaged_models, members, signed, zipped
from tests.support.tables import metrics_dataset


@cache
def stored():
    choice = RecipeChoice("random-forest", params={"n_estimators": 3})
    return model_to_bytes(fit_model(metrics_dataset(), choice))


def forged(**replacements):
    parts = members(stored()).items()
    return signed(zipped({name: replacements.get(name.split(".")[0], old) for name, old in parts}))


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


@given(st.data())
def test_a_change_under_a_fitting_checksum_is_refused_or_harmless(data):
    with suppress(InputError):
        model = model_from_bytes(data.draw(damaged_models(stored())))
        rows = predict(model, metrics_dataset().take(np.arange(5)))["rows"]
        assert all(0 <= row["risk"] <= 1 for row in rows)


@pytest.mark.parametrize(
    "change", [{"families": [[99]]}, {"percentiles": [[1]]}, {"threshold": float("nan")}]
)
def test_parts_that_the_probe_rows_do_not_use_are_checked(change):
    manifest = json.loads(members(stored())["manifest.json"])
    with pytest.raises(InputError, match="do not fit together"):
        model_from_bytes(forged(manifest=json.dumps(manifest | change)))


def test_nesting_and_compression_without_bounds_are_refused():
    estimator = members(members(stored())["estimator.skops"])
    for data, cause in [
        (forged(manifest="[" * 10**6), "while decoding a JSON array"),
        (forged(estimator=zipped(estimator, zipfile.ZIP_DEFLATED)), "compressed in another way"),
        (signed(zipped(members(stored()), zipfile.ZIP_BZIP2)), "compressed in another way"),
    ]:
        with pytest.raises(InputError, match=cause):
            model_from_bytes(data)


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
    manifest = json.loads(members(stored())["manifest.json"])
    manifest["libraries"]["scikit-learn"] = "1.0.0"
    older = forged(manifest=json.dumps(manifest))
    assert model_from_bytes(older).threshold == manifest["threshold"]
    original = RandomForestClassifier.predict_proba
    monkeypatch.setattr(RandomForestClassifier, "predict_proba", lambda *a: original(*a) * 0.99)
    with pytest.raises(InputError, match=r"no longer gives the scores.*scikit-learn 1\.0\.0"):
        model_from_bytes(older)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_JSON_BYTES"])
def test_contents_past_the_limit_are_not_unpacked(monkeypatch, limit):
    data = stored()
    monkeypatch.setattr(storage, limit, 1000)
    with pytest.raises(InputError, match="than the limit"):
        model_from_bytes(data)


def test_an_estimator_that_could_not_be_loaded_is_not_saved(tmp_path):
    model = model_from_bytes(stored())
    model.estimator.steps.insert(0, ("own", FunctionTransformer(np.nan_to_num)))
    with pytest.raises(InputError, match="cannot be stored"):
        save_model(model, tmp_path / "m")
    assert not list(tmp_path.iterdir())
