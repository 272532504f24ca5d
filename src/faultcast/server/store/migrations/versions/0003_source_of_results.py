"""What deleting needs: the upload that a result came with, and the numbers not to give again."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("modules", sa.Column("result_from", sa.BigInteger()))
    op.create_table(
        "retired_numbers",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_retired_numbers"),
    )
    op.create_index("ix_retired_numbers_digest", "retired_numbers", ["digest"])
