"""Which upload a result came with, so that deleting the upload takes back its copies too."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("modules", sa.Column("result_from", sa.BigInteger()))
