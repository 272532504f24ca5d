"""Model files with other contents, under a checksum that fits them."""

import hashlib
import io
import json
import zipfile

from hypothesis import strategies as st

_ODD = [
    None,
    True,
    -1,
    0,
    3,
    10**6,
    2**70,
    0.5,
    float("nan"),
    "",
    "x",
    [],
    [[]],
    [-1],
    {},
    {"a": 1},
]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(contents, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(body := io.BytesIO(), "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return body.getvalue()


def signed(body):
    return f"faultcast model 1\n{hashlib.sha256(body).hexdigest()}\n".encode() + body


@st.composite
def _changed_json(draw, text):
    """One value, at any depth, replaced or removed."""
    root = holder = {"": json.loads(text)}
    key = ""
    while isinstance(inner := holder[key], dict | list) and inner and draw(st.integers(0, 11)):
        holder = inner
        key = draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
    if holder is not root and not draw(st.integers(0, 5)):
        del holder[key]
    else:
        holder[key] = draw(st.sampled_from(_ODD))
    return json.dumps(root[""])


@st.composite
def damaged_models(draw, data):
    """The model with one change to its manifest, its estimator's description or an array."""
    outer = members(data)
    inner = members(outer["estimator.skops"])
    match draw(st.sampled_from(["manifest", "description", "array"])):
        case "manifest":
            outer["manifest.json"] = draw(_changed_json(outer["manifest.json"]))
        case "description":
            inner["schema.json"] = draw(_changed_json(inner["schema.json"]))
        case _:
            name = draw(st.sampled_from(list(inner)))
            content = inner[name] = bytearray(inner[name])
            content[draw(st.integers(0, len(content) - 1))] ^= draw(st.integers(1, 255))
    return signed(zipped(outer | {"estimator.skops": zipped(inner)}))
