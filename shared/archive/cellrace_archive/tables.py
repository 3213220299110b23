"""The schema. A change here needs a migration, and a test compares the two."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

# Ids and days sort by their bytes, in both databases as in Python.
Id = Text().with_variant(Text(collation="C"), "postgresql")

metadata = MetaData()

identity = Table("identity", metadata, Column("id", Id, primary_key=True))

logs = Table(
    "logs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("v", BigInteger, nullable=False),
    Column("kept", Boolean, nullable=False),
    Column("used_at", BigInteger, nullable=False),
    Column("log", LargeBinary, nullable=False),
    Index("logs_by_age", "kept", "used_at"),
)

games = Table(
    "games",
    metadata,
    Column("room", Id, primary_key=True),
    Column("player", Id, primary_key=True),
    Column("ended_at", BigInteger, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Index("games_by_player", "player", "ended_at", "room"),
)

days = Table(
    "days",
    metadata,
    Column("day", Id, primary_key=True),
    Column("results", Integer, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("player", Id, primary_key=True),
    Column("day", Id, primary_key=True),
    Column("room", Id, nullable=False),
    Column("state", Text, nullable=False),
    Column("position", Integer),
    Column("ahead", Integer),
    Column("score", BigInteger),
    Column("won", Boolean),
    Column("standing", LargeBinary),
    Index("attempts_by_position", "day", "position"),
)

# The positions that erased players had on the leaderboards.
gaps = Table(
    "gaps",
    metadata,
    Column("day", Id, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
)

ratings = Table(
    "ratings",
    metadata,
    Column("room", Id, primary_key=True),
    Column("player", Id, primary_key=True),
    Column("seat", Integer, nullable=False),
    Column("races", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("before", Integer, nullable=False),
    Column("after", Integer, nullable=False),
    Index("ratings_by_player", "player", "races"),
)

# A digest of each erased player's id, so that rows still on their way are refused.
erased = Table("erased", metadata, Column("digest", Id, primary_key=True))
