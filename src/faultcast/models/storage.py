"""Model files: a signature, a checksum, and a zip of a JSON manifest and a skops archive."""

import hashlib
import io
import json
import os
import re
import warnings
import zipfile
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from faultcast.core.errors import InputError, listed
from faultcast.core.files import StrPath, atomic_write
from faultcast.core.schema import FeatureSchema
from faultcast.core.version import __version__
from faultcast.models.calibration import Calibration
from faultcast.models.model import Model, Provenance
from faultcast.models.profile import PERCENTILES, FeatureProfile
from faultcast.models.trust import check_indices, is_trusted
from faultcast.recipes.recipe import RecipeChoice

FORMAT_VERSION = 1
MAX_BYTES = 4 * 2**30
# Parsed JSON takes many times its size.
MAX_JSON_BYTES = 256 * 2**20
PROBE_ROWS = 32
# Room for another processor's rounding, far below any change in a ranking.
PROBE_TOLERANCE = 1e-5

_HEADER = re.compile(rb"faultcast model (\d{1,6})\n(?:([0-9a-f]{64})\n)?")
_HEADER_BYTES = 128
_ID_LENGTH = 12
_LIBRARIES = ("numpy", "scikit-learn", "scipy", "skops")


def save_model(model: Model, path: StrPath) -> Model:
    """Write the model atomically, and return it with its id."""
    data = model_to_bytes(model)
    with atomic_write(path) as file:
        file.write(data)
    return replace(model, id=model_id(data))


def load_model(path: StrPath) -> Model:
    """Read a model file. Nothing in it is run, and it must score its probe rows as it did."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(_HEADER_BYTES)
            _header(data, str(path))
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise _too_large(str(path))
            data += file.read()
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from error
    return model_from_bytes(data, str(path))


def model_id(data: bytes) -> str:
    """The short name by which scores refer to the model in this file."""
    return _unwrap(data, "The model")[0][:_ID_LENGTH]


def model_to_bytes(model: Model) -> bytes:
    probes = model.profile.synthetic_rows(PROBE_ROWS)
    manifest = {
        "libraries": _library_versions(),
        "provenance": asdict(model.provenance),
        "positive": model.positive,
        "schema": asdict(model.schema),
        "calibration": asdict(model.calibration),
        "threshold": model.threshold,
        "percentiles": model.profile.percentiles.tolist(),
        "families": model.profile.families,
        "probe_rows": np.ma.masked_invalid(probes).tolist(),
        "probe_risks": model.risk(probes).tolist(),
    }
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, default=repr))
        archive.writestr("estimator.skops", dump_estimator(model.estimator))
    checksum = hashlib.sha256(body.getbuffer()).hexdigest()
    return f"faultcast model {FORMAT_VERSION}\n{checksum}\n".encode() + body.getvalue()


def model_from_bytes(data: bytes, name: str = "The model") -> Model:
    checksum, body = _unwrap(data, name)
    try:
        with _open_archive(body, name, zipfile.ZIP_DEFLATED) as archive:
            manifest = json.loads(_member(archive, "manifest.json"))
            stored_estimator = _member(archive, "estimator.skops")
        model = _build(manifest, load_estimator(stored_estimator, name), checksum[:_ID_LENGTH])
        _check_parts(model)
        probes = np.array(manifest["probe_rows"], dtype=np.float64)
        risks = model.risk(probes.reshape(PROBE_ROWS, len(model.schema.encoded_names)))
        unchanged = np.allclose(risks, manifest["probe_risks"], rtol=0, atol=PROBE_TOLERANCE)
        saved_with = {library: str(number) for library, number in manifest["libraries"].items()}
    except InputError:
        raise
    except Exception as error:
        # The checksum held, so any fault at all means contents that faultcast did not write.
        raise InputError(f"{name} is not a usable model: {error}.") from error
    if not unchanged:
        changed = saved_with.items() - _library_versions().items()
        versions = ", ".join(f"{library} {number}" for library, number in sorted(changed))
        remedy = f"Install {versions}, which saved it, or train" if changed else "Train"
        raise InputError(f"{name} no longer gives the scores it was saved with. {remedy} it again.")
    return model


def _header(data: bytes, name: str) -> re.Match[bytes]:
    header = _HEADER.match(data)
    if not header:
        raise InputError(f"{name} is not a faultcast model; `faultcast train` writes one.")
    if int(header[1]) > FORMAT_VERSION:
        raise InputError(
            f"{name} has model format {int(header[1])}, and this faultcast reads up to "
            f"{FORMAT_VERSION}. Upgrade faultcast."
        )
    return header


def _unwrap(data: bytes, name: str) -> tuple[str, bytes]:
    header = _header(data, name)
    body = data[header.end() :]
    checksum = hashlib.sha256(body).hexdigest()
    if header[2] != checksum.encode() or not int(header[1]):
        raise InputError(f"{name} is truncated or altered: its checksum does not match.")
    return checksum, body


def _open_archive(data: bytes, name: str, compression: int) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > MAX_BYTES:
        raise _too_large(name)
    if any(e.file_size > MAX_JSON_BYTES and e.filename.endswith(".json") for e in entries):
        raise InputError(f"{name} holds more JSON than the limit, {MAX_JSON_BYTES // 2**20} MiB.")
    # zipfile unpacks the other methods whole, whatever size they declare.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, compression) for entry in entries):
        raise ValueError("it is compressed in another way")
    return archive


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Asked for everything, zipfile would unpack up to 2 GiB before it heeded the stated size."""
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size)


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is larger than the limit for models, {MAX_BYTES // 2**30} GiB.")


def dump_estimator(estimator: Any) -> bytes:
    import skops.io

    stored: bytes = skops.io.dumps(estimator)
    types = skops.io.get_untrusted_types(data=stored)
    if foreign := [type_name for type_name in types if not is_trusted(type_name)]:
        raise InputError(
            f"This recipe cannot be stored: loading it would mean trusting {listed(foreign)}."
        )
    return stored


def load_estimator(stored: bytes, name: str = "The model") -> Any:
    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    _open_archive(stored, name, zipfile.ZIP_STORED).close()
    types = skops.io.get_untrusted_types(data=stored)
    if foreign := [type_name for type_name in types if not is_trusted(type_name)]:
        raise InputError(f"{name} holds objects that faultcast does not load: {listed(foreign)}.")
    with warnings.catch_warnings():
        # The probe rows tell whether another version matters.
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        estimator = skops.io.loads(stored, trusted=types)
    check_indices(estimator)
    return estimator


def _build(manifest: dict[str, Any], estimator: Any, id: str) -> Model:
    origin = manifest["provenance"]
    return Model(
        estimator,
        FeatureSchema(**manifest["schema"]),
        Calibration(**manifest["calibration"]),
        float(manifest["threshold"]),
        FeatureProfile(np.array(manifest["percentiles"], dtype=np.float64), manifest["families"]),
        Provenance(**origin | {"recipe": RecipeChoice(**origin["recipe"])}),
        id,
        manifest.get("positive"),
    )


def _check_parts(model: Model) -> None:
    """What the probe rows do not exercise, and reasons and reports rely on."""
    schema, profile, origin = model.schema, model.profile, model.provenance
    width = len(schema.encoded_names)
    optional = [origin.label_column, origin.id_column, origin.size_column, model.positive]
    texts = [*schema.columns, *chain(*schema.categories.values()), origin.recipe.name]
    texts += [origin.trained_on, origin.trained_at, *(t for t in optional if t is not None)]
    members = list(chain(*profile.families))
    if not (
        isinstance(schema.columns, list)
        and all(isinstance(values, list) for values in schema.categories.values())
        and all(isinstance(text, str) for text in texts)
        and len(set(schema.columns)) == len(schema.columns)
        and schema.categories.keys() <= set(schema.columns)
        and profile.percentiles.shape == (width, PERCENTILES)
        and np.isfinite(profile.percentiles).all()
        and all(profile.families)
        and len(members) <= width
        and all(type(member) is int and 0 <= member < width for member in members)
        and 0 <= model.threshold <= 1
        and str(origin.recipe)
        and model.estimator.named_steps
    ):
        raise ValueError("its parts do not fit together")


def _library_versions() -> dict[str, str]:
    return {"faultcast": __version__} | {library: version(library) for library in _LIBRARIES}
