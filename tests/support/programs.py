"""Programs that some tests need, and that ``.ci/run`` installs."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first one found. Without any, the test is skipped; in CI it fails."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return path
