"""Logs, players' games, closed days and rating history."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text

revision = "1"
down_revision = None

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table("identity", Column("id", Id, primary_key=True))
    op.create_table(
        "logs",
        Column("id", Id, primary_key=True),
        Column("v", BigInteger, nullable=False),
        Column("kept", Boolean, nullable=False),
        Column("used_at", BigInteger, nullable=False),
        Column("log", LargeBinary, nullable=False),
    )
    op.create_index("logs_by_age", "logs", ["kept", "used_at"])
    op.create_table(
        "games",
        Column("room", Id, primary_key=True),
        Column("player", Id, primary_key=True),
        Column("ended_at", BigInteger, nullable=False),
        Column("summary", LargeBinary, nullable=False),
    )
    op.create_index("games_by_player", "games", ["player", "ended_at", "room"])
    op.create_table(
        "days",
        Column("day", Id, primary_key=True),
        Column("results", Integer, nullable=False),
    )
    op.create_table(
        "attempts",
        Column("player", Id, primary_key=True),
        Column("day", Id, primary_key=True),
        Column("room", Id, nullable=False),
        Column("state", Text, nullable=False),
        Column("position", Integer),
        Column("ahead", Integer),
        Column("score", BigInteger),
        Column("won", Boolean),
        Column("standing", LargeBinary),
    )
    op.create_index("attempts_by_position", "attempts", ["day", "position"])
    op.create_table(
        "gaps",
        Column("day", Id, primary_key=True),
        Column("position", Integer, primary_key=True, autoincrement=False),
    )
    op.create_table(
        "ratings",
        Column("room", Id, primary_key=True),
        Column("player", Id, primary_key=True),
        Column("seat", Integer, nullable=False),
        Column("races", Integer, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("before", Integer, nullable=False),
        Column("after", Integer, nullable=False),
    )
    op.create_index("ratings_by_player", "ratings", ["player", "races"])
    op.create_table("erased", Column("digest", Id, primary_key=True))
