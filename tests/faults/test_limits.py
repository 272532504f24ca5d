"""docs/limits.md states the code's numbers."""

import re
from pathlib import Path

from faultcast.core import toml, workbooks
from faultcast.datasets.snapshots import text
from faultcast.datasets.tables.limits import Limits
from faultcast.evaluation.protocols import MAX_REPEATS
from faultcast.history.cache import DEFAULT_MEGABYTES
from faultcast.history.conventions import MAX_CONVENTION_BYTES
from faultcast.history.mining import diff_stream, patches, store
from faultcast.history.own_files import MAX_EXPORT_BYTES
from faultcast.models import storage
from faultcast.reports.annotations import MAX_ANNOTATIONS
from faultcast.server import guard
from faultcast.server.api import requests
from faultcast.server.loop.jobs import MAX_WAITING
from faultcast.server.settings import LARGEST_UPLOAD, ServerSettings
from faultcast.source.languages import preprocessor
from faultcast.source.measure import MAX_SOURCE_BYTES
from faultcast.workflows.bench import MAX_SEEDS

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def test_the_page_states_the_numbers_in_the_code():
    rows = re.findall(r"^\| ([^|]+) \| (\d[\d,]*) ?(\w*) \|", PAGE.read_text("utf-8"), re.MULTILINE)
    assert {what: int(number.replace(",", "")) * UNITS[unit] for what, number, unit in rows} == {
        "A source file": MAX_SOURCE_BYTES,
        "Text read for a file's word counts": text.MAX_BYTES,
        "Nested `#if`": preprocessor._DEEPEST_CONDITIONAL,
        "Added files, and deleted files, in a commit": patches.RENAME_CANDIDATES,
        "A commit's patches": diff_stream.MOST_BYTES_FOR_MOVES,
        "`.gitattributes` files, `.mailmap` and `.git-blame-ignore-revs`, together": (
            MAX_CONVENTION_BYTES
        ),
        "A bug export": MAX_EXPORT_BYTES,
        "The cache": DEFAULT_MEGABYTES * UNITS["MiB"],
        "A TOML file": toml.MAX_TOML_BYTES,
        "Parts of a dotted key": toml.MAX_KEY_DEPTH,
        "Seeds of a bench": MAX_SEEDS,
        "Repeats of a protocol": MAX_REPEATS,
        "A table, also once unzipped": Limits().bytes,
        "Rows of a table": Limits().rows,
        "Columns of a table": Limits().columns,
        "Cells of a table, empty ones included": Limits().cells,
        "A model file, also once unzipped": storage.MAX_BYTES,
        "A JSON part of a model file": storage.MAX_JSON_BYTES,
        "Results in SARIF and GitLab reports": MAX_ANNOTATIONS,
        "Rows of a workbook": workbooks.MAX_ROWS,
        "Characters in a workbook's cell": workbooks.MAX_CELL_CHARACTERS,
        "An upload, also once unzipped": ServerSettings.max_bytes,
        "The largest `--max-mib`": LARGEST_UPLOAD,
        "Rows of an upload": ServerSettings.max_rows,
        "Columns of an upload": ServerSettings.max_columns,
        "A request without a token": guard.PUBLIC_BYTES,
        "Marks in a request": requests.MAX_MARKS,
        "Rows asked for in a page": requests.MAX_PAGE,
        "Trainings that wait": MAX_WAITING,
        "Seconds of a training": ServerSettings.job_seconds,
    }


def test_history_and_metrics_pass_over_the_same_files():
    assert store.MAX_FILE_BYTES == MAX_SOURCE_BYTES
