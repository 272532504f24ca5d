import csv

import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.public.catalog import COLLECTIONS, lookup, public_tables
from faultcast.datasets.public.store import obtain
from faultcast.datasets.tables.read import read_table
from faultcast.datasets.tables.sources import expand_sources


def test_every_name_finds_just_its_table_and_every_collection_has_some():
    assert all(lookup(table.name) == [table] for table in public_tables())
    assert {table.collection for table in public_tables()} == COLLECTIONS.keys()
    assert lookup("nasa/clean/CM1") == lookup("NASA/cm1") != []


@pytest.mark.parametrize(
    ("group", "members"),
    [
        ("jira/camel", "camel-1.4.0 camel-2.9.0 camel-2.10.0 camel-2.11.0"),
        ("promise/xerces", "xerces-init xerces-1.2 xerces-1.3 xerces-1.4"),
        ("nasa-8", "CM1 KC1 KC3 MW1 PC1 PC3 PC4 PC5"),
    ],
)
def test_groups_expand_in_order(group, members):
    *tables, file = expand_sources([group, "own.csv"])
    assert [table.name.split("/")[1] for table in tables] == members.split()
    assert file == "own.csv"


def test_a_slip_gets_a_suggestion(cli):
    with pytest.raises(InputError, match=r"no such file.*nasa/CM1"):
        read_table("nasa/CM11")
    run = cli("datasets", "jira/camle")
    assert run.code == 2
    assert "jira/camel" in run.err


def test_the_list_gives_credit_and_downloads_nothing(cli, server):
    assert "Kamei et al." in cli("datasets").out
    rows = cli("datasets", "--format", "json").json["datasets"]
    assert len(rows) == len(public_tables())
    assert all(row["credit"] and not row["stored"] for row in rows)
    assert server.requests == []


@pytest.mark.public_data
def test_the_pins_are_those_of_the_published_files(public, monkeypatch):
    monkeypatch.setenv("FAULTCAST_DATA", str(public / "data"))
    with (public / "data/MANIFEST.csv").open(encoding="utf-8") as file:
        pins = {row["file"]: row for row in csv.DictReader(file)}
    for table in public_tables():
        pin = pins[obtain(table).relative_to(public / "data").as_posix()]
        assert (table.repository, table.commit) == (pin["repo"], pin["commit"])
        assert table.path == pin["source_path"]
    fused = read_table("NASA-5")
    assert (len(fused), fused.n_defective) == (3579, 428)
    assert sum(table.rows for table in lookup("NASA-5")) == 3579
