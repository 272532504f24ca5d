"""Managing tokens straight in the database, which is how a lost one is replaced."""

from faultcast.core.errors import InputError
from faultcast.core.report import Column, Report, Table
from faultcast.server.loop.tokens import Access, create_token, list_tokens, revoke_token
from faultcast.server.settings import ServerSettings
from faultcast.server.store.database import SQLITE_FILE, Database, Record

_COLUMNS = [
    Column("id", "Id", "count"),
    Column("name", "Name"),
    Column("access", "Access"),
    Column("scope", "For"),
    Column("made", "Made"),
    Column("valid", "Valid", "flag"),
]


def manage_tokens(
    settings: ServerSettings,
    create: str | None = None,
    access: Access = "read",
    project: str | None = None,
    revoke: int | None = None,
) -> Report:
    """List the tokens, after making and revoking any that are named."""
    if create is None and (project or access != "read"):
        raise InputError("--access and --project describe a new token, so they need --create.")
    if create is not None and not (create.strip() and create.isprintable()):
        raise InputError("A token's name must be one line of text.")
    if not (settings.database or create or (settings.data / SQLITE_FILE).exists()):
        raise InputError(f"There is no database in {settings.data}. Pass the server's --data.")
    database = Database(settings)
    database.migrate()
    fields, summary = {}, []
    with database.writing() as connection:
        if revoke is not None:
            summary.append(f"Revoked token {revoke_token(connection, revoke)['id']}.")
        if create is not None:
            fields["token"] = create_token(connection, create, access, project)["token"]
            summary += ["The new token, shown only now:", fields["token"]]
        rows = [_row(token) for token in list_tokens(connection)]
    database.engine.dispose()
    if fields:
        # CSV holds only the rows.
        rows[-1] |= fields
    title = f"Tokens of {database.address}"
    return Report("tokens", title, fields, [Table("tokens", rows, _COLUMNS)], summary)


def _row(token: Record) -> Record:
    return {key: token[key] for key in ("id", "name", "access", "project")} | {
        "scope": token["project"] or "every project",
        "made": token["created_at"].date().isoformat(),
        "valid": token["revoked_at"] is None,
    }
