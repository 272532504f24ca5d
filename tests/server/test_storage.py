import io
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import boto3
import fsspec
import polars as pl
import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from moto.server import ThreadedMotoServer

from faultcast.core.errors import FaultcastError, InputError
from faultcast.server.loop.tokens import create_token, first_token
from faultcast.server.settings import ServerSettings
from faultcast.server.store.database import MIGRATIONS, SQLITE_FILE, Database
from faultcast.server.store.model_files import ModelFiles
from faultcast.server.store.tables import metadata
from tests.support.servers import metrics_table

STORED = Path(__file__).with_name("stored_databases")
VERSIONS = [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]
ROWS = {"rows": [{"loc": 300, "complexity": 20, "churn": 90}]}


def differences(database):
    with database.reading() as connection:
        return compare_metadata(MigrationContext.configure(connection), metadata)


def partial_indexes(connection):
    indexes = sa.inspect(connection).get_indexes("modules")
    where = f"{connection.engine.name}_where"
    return sum(where in index.get("dialect_options", {}) for index in indexes)


def test_migrations_make_the_declared_schema_and_only_one_server_a_first_token(settings):
    Database(settings).migrate()
    with ThreadPoolExecutor(4) as pool:
        tokens = list(pool.map(first_token, [Database(settings) for _ in range(4)]))
    assert sum(map(bool, tokens)) == 1
    assert differences(Database(settings)) == []


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_database_of_each_version_still_works(settings, start, version):
    """A new migration needs its own folder: stored_databases/make.py writes it."""
    database, folder = Database(settings), STORED / version
    dump = (folder / f"{database.engine.name}.sql").read_text(encoding="utf-8")
    if settings.database:
        with database.writing() as connection:
            connection.connection.execute(dump)
    else:
        with closing(sqlite3.connect(settings.data / SQLITE_FILE)) as connection:
            connection.executescript(dump)
    database = Database(settings)
    database.migrate()
    assert differences(database) == []
    with database.writing() as connection:
        token = create_token(connection, "tester-b", "write")["token"]
    files = ModelFiles(str(settings.data / "models"))
    for model in folder.glob("*.model"):
        files.save(model.read_bytes())

    shop = start(token).project()
    (found,) = shop.modules("new", state="defective")
    assert (found["note"], found["model"], found["tester"]) == ("overflow", 1, "admin")
    assert shop.call("POST", "/score", json=ROWS)["model"] == 1
    assert shop.export("predictions").height == 10
    # The same table again: stored fingerprints and sides must match those made today.
    shop.upload("old", (folder / "old.csv").read_bytes(), tag="again")
    first, second = shop.get("/models")[0], shop.train(components=["old"])
    assert (second["rows"], second["version"]) == (first["rows"], 2)
    shop.mark([found], "clean")
    with database.reading() as connection:
        assert partial_indexes(connection) == 4


def test_a_database_from_a_newer_faultcast_is_left_alone(server, settings):
    with server.service.database.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer faultcast"):
        Database(settings).migrate()


def test_a_reader_sees_one_state_and_keys_are_checked_after_migrating(server):
    database, count = server.service.database, sa.text("SELECT count(*) FROM projects")
    with database.reading() as connection:
        before = connection.scalar(count)
        server.project().create()
        assert connection.scalar(count) == before
    with pytest.raises(sa.exc.IntegrityError), database.writing() as connection:
        connection.execute(sa.text("UPDATE tokens SET project_id = 99"))


def test_postgresql_defaults_do_not_matter_and_its_encoding_must_hold_any_name(
    tmp_path, new_postgresql
):
    root, _, name = (url := new_postgresql()).rpartition("/")
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(
            f"ALTER DATABASE {name} SET default_transaction_isolation = serializable"
        )
        connection.execute("CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    database = Database(ServerSettings(tmp_path, url))
    with database.reading():
        pass
    with database.writing() as connection:
        assert connection.scalar(sa.text("SHOW transaction_isolation")) == "read committed"
    with pytest.raises(InputError, match="encoding is LATIN1"):
        Database(ServerSettings(tmp_path, f"{root}/latin")).migrate()


def test_names_are_sorted_searched_and_stored_alike_on_both_databases(shop):
    names = ["Überweisung.java", "a[1]^%_.c", "x\0y", "ab.c"]
    table = pl.DataFrame({"file\0": names, "loc": [1, 2, 3, 4]})
    table.write_parquet(content := io.BytesIO())
    for component in ("Zoll", "Ärger", "bank"):
        shop.upload(component, content.getvalue(), id="file\ufffd")
    assert [each["component"] for each in shop.get("/components")] == ["Ärger", "bank", "Zoll"]
    for search, name in [("üBER", names[0]), ("A[1]^%_.", names[1])]:
        assert [module["name"] for module in shop.modules("bank", search=search)] == [name]


def test_a_bad_database_url_is_explained_without_its_password(tmp_path, new_postgresql):
    with pytest.raises(InputError, match="postgresql://USER"):
        Database(ServerSettings(tmp_path, "mysql://u:hidden@127.0.0.1/x"))
    missing = new_postgresql().replace("tests@", "tests:hidden@") + "x?password=hidden"
    with pytest.raises(FaultcastError, match="does not exist") as refused:
        Database(ServerSettings(tmp_path, missing)).migrate()
    assert "hidden" not in str(refused.value)


@pytest.fixture
def s3(monkeypatch, tmp_path):
    """A local S3 server. The client is told everything, so that it looks nowhere else."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
        "BOTO_CONFIG": str(tmp_path / "none"),
        "no_proxy": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    given = {"key": "test", "secret": "test", "endpoint_url": endpoint}
    monkeypatch.setitem(fsspec.config.conf, "s3", given)
    yield boto3.client(
        "s3", endpoint_url=endpoint, aws_access_key_id="test", aws_secret_access_key="test"
    )
    server.stop()


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_servers_share_models_through_s3_and_refuse_an_altered_one(start, s3, settings):
    with pytest.raises(FaultcastError, match="model store failed"):
        ModelFiles("s3://models/team").check()
    s3.create_bucket(Bucket="models")
    first = start(models="s3://models/team")
    shop = first.project().create()
    shop.upload("old", metrics_table())
    shop.train()
    (stored,) = s3.list_objects_v2(Bucket="models")["Contents"]
    assert not (settings.data / "models").exists()

    def another():
        return start(first.token, models="s3://models/team").project()

    assert another().call("POST", "/score", json=ROWS) == shop.call("POST", "/score", json=ROWS)
    s3.put_object(Bucket="models", Key=stored["Key"], Body=b"other")
    assert another().send("POST", "/score", json=ROWS).status_code == 503


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_modules_with_a_result_are_found_without_reading_the_others(server, shop):
    shop.upload("core", metrics_table(20))
    engine, sent = server.service.database.engine, []
    sa.event.listen(engine, "before_cursor_execute", lambda *call: sent.append(call[2:4]))
    shop.modules("core", state="defective")
    query, values = sent[-1]
    with engine.connect() as connection:
        plan = str(connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", values).all())
    assert "ix_results (revision_id=? AND result=?)" in plan
    assert "TEMP B-TREE" not in plan
