"""Store a small database of the present schema, from each engine. Run it once per migration:

python -m tests.server.stored_databases.make
"""

import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory

from faultcast.server.settings import ServerSettings
from faultcast.server.store.database import MIGRATIONS, SQLITE_FILE
from tests.support.in_process_server import Server
from tests.support.servers import metrics_table, postgresql


def fill(settings, folder):
    shop = Server(settings).project().create()
    shop.upload("old", (folder / "old.csv").read_bytes())
    shop.train()
    shop.upload("new", metrics_table(10, seed=2, tested=False))
    shop.mark(shop.modules("new")[:1], "defective", "overflow")
    (model,) = (settings.data / "models").glob("*.model")
    shutil.copy(model, folder / f"{'postgresql' if settings.database else 'sqlite'}.model")


def main():
    folder = Path(__file__).with_name(ScriptDirectory(MIGRATIONS).get_current_head())
    folder.mkdir()
    metrics_table(40, seed=1).write_csv(folder / "old.csv")
    with tempfile.TemporaryDirectory() as scratch, postgresql() as new_database:
        fill(ServerSettings(Path(scratch, "a")), folder)
        with closing(sqlite3.connect(Path(scratch, "a", SQLITE_FILE))) as connection:
            (folder / "sqlite.sql").write_text("\n".join(connection.iterdump()), encoding="utf-8")
        fill(ServerSettings(Path(scratch, "b"), url := new_database()), folder)
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    # Lines that start with a backslash are for psql alone.
    statements = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]
    (folder / "postgresql.sql").write_text("\n".join(statements), encoding="utf-8")


if __name__ == "__main__":
    main()
