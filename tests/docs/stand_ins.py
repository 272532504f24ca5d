"""The made-up repository and tables that stand under the names which the examples use."""

import csv
import hashlib
import json
import random
import re
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import xlsxwriter

from faultcast.datasets.public import catalog
from tests.support.repositories import ScriptedRepository, code
from tests.support.tables import metrics_frame

ROWS = 100
TESTED = ["metrics", "modules", "tested", "release-1", "release-2", "data/billing", "data/search"]
BUG_EXPORTS = ["jira.csv", "bugs.csv", "exports/bugs.csv"]
CLONES = ["flask", "clones/billing", "clones/search"]
SOURCES = [
    f"{folder}/{name}.py"
    for name in ("parser", "planner", "reader", "writer", "rules", "cache", "views", "export")
    for folder in ("src", "services/billing")
]
TAGS = {60: "v1.0", 150: "v2.0", 250: "v2.1"}

_CLASS = """\
class Invoice:
    def total(self, lines):
        return sum(line.price for line in lines if line.price > 0)
"""


@dataclass(frozen=True)
class StandIns:
    """``work`` is copied for each page. ``public`` lists the tables in ``data``."""

    origin: Path
    work: Path
    fix: str
    data: Path
    public: list[catalog.PublicTable]


def make_stand_ins(folder):
    origin, work, data = folder / "origin", folder / "shop", folder / "data"
    story = _repository(origin)
    story.git("clone", "-q", "--template=", origin, work)
    for clone in CLONES:
        (work / clone).parent.mkdir(exist_ok=True)
        story.git("clone", "-q", "--template=", origin, work / clone)
    story.git("-C", work, "checkout", "-q", "topic")
    story.git("-C", work, "branch", "-q", "-f", "main", "origin/main")
    with (work / SOURCES[0]).open("a", encoding="utf-8") as file:
        file.write(code("staged"))
    story.git("-C", work, "add", "src")
    _tables(work)
    _german_sheet(work / "teststand")
    fix = story.git("log", "-1", "--format=%h", "--grep=Fix", "main")
    public = [_public(table, seed, data) for seed, table in enumerate(catalog.public_tables())]
    return StandIns(origin, work, fix, data, public)


def _repository(path):
    """Five years in which some files are fixed more than others, and a branch under way."""
    story, chance, serial = ScriptedRepository(path), random.Random(0), count()

    def function():
        return f"def get_{next(serial)}(x):\n    return x + {next(serial)}\n"

    story.commit("Start", {name: _CLASS + function() + function() for name in SOURCES})
    for week in range(1, 260):
        (name,) = chance.choices(SOURCES, [1 / rank for rank in range(2, len(SOURCES) + 2)])
        text, when = story.files()[name], {"day": 7 * week, "author": chance.choice("abc")}
        if chance.random() < 0.4:
            line = chance.choice(re.findall(r"return x.*\n", text))
            fixed = text.replace(line, f"return x - {next(serial)}\n")
            story.commit(f"APP-{week} Fix a crash", {name: fixed}, **when)
        else:
            story.commit(f"APP-{week} Add an option", {name: text + function()}, **when)
        if tag := TAGS.get(week):
            story.tag(tag)
    story.branch("topic")
    story.append("Read nested lists", SOURCES[0], branch="topic")
    story.append("Plan nested lists", SOURCES[1], branch="topic")
    story.build()
    return story


def modules(seed, rows=ROWS):
    return metrics_frame(rows, seed).rename({"name": "file", "branches": "complexity"})


def _tables(folder):
    tables = {name: modules(seed) for seed, name in enumerate(TESTED)}
    tables["untested"] = modules(len(TESTED)).drop("bug")
    tables["test-results"] = tables["metrics"].select("file", "bug")
    for name, table in tables.items():
        (folder / name).parent.mkdir(exist_ok=True)
        table.write_csv(folder / f"{name}.csv")
        table.write_excel(folder / f"{name}.xlsx")
    for name in BUG_EXPORTS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("Issue key,Issue Type\nAPP-12,Bug\n", encoding="utf-8")
    issues = [{"number": 345, "labels": [{"name": "bug"}]}]
    (folder / "bugs.json").write_text(json.dumps(issues), encoding="utf-8")


def _german_sheet(path):
    """Half tested, with a title and totals, as Excel saves it in both formats."""
    verdicts = ["bestanden", "fehlgeschlagen"]
    rows = [
        [name, lines, complexity + 0.5, churn, "offen" if number % 2 else verdicts[bug]]
        for number, (name, lines, complexity, churn, *_, bug) in enumerate(modules(0, 240).rows())
    ]
    totals = ["Summe", *(sum(row[column] for row in rows) for column in (1, 2, 3)), ""]
    header = ["Modul", "Codezeilen", "Komplexität", "Änderungen", "Testergebnis"]
    rows = [["Teststand", "", "", "", ""], header, *rows, totals]
    with xlsxwriter.Workbook(path.with_suffix(".xlsx")) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with path.with_suffix(".csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [f"{cell:g}".replace(".", ",") if isinstance(cell, float) else cell for cell in row]
            for row in rows
        )


def _public(table, seed, folder):
    """The catalog's entry for a made-up file in the place of the published one."""
    frame = modules(seed).drop("file")
    text = frame.write_csv()
    if table.file.endswith(".arff"):
        attributes = "".join(f"@attribute {name} numeric\n" for name in frame.columns)
        text = f"@relation made-up\n{attributes}@data\n{frame.write_csv(include_header=False)}"
    path, content = folder / table.file, text.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return replace(table, bytes=len(content), sha256=hashlib.sha256(content).hexdigest())
