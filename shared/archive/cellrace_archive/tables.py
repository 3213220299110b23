"""The schema. A change here needs a migration, and a test compares the two.

Deleting a player deletes every row that has their id in a column named `player` or `rival`.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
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
    Column("seat", Integer, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("variant", Id, nullable=False),
    Column("difficulty", Text),
    Column("deal", Integer, nullable=False),
    Column("day", Id),
    Column("ranked", Boolean, nullable=False),
    Column("event", Id),
    Column("started_at", BigInteger, nullable=False),
    Column("ended_at", BigInteger, nullable=False),
    Column("time", BigInteger),
    Column("place", Integer),
    Column("rivals", LargeBinary, nullable=False),
    Column("counts", Boolean, nullable=False),
    Column("contends", Boolean, nullable=False),
    Column("status", Id, nullable=False),
    Column("home", Integer, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("undos", Integer, nullable=False),
    Column("hints", Integer, nullable=False),
    Column("score", Integer, nullable=False),
    Column("progress", Integer),
    Column("duel", Id),
    Index("games_newest", "player", "ended_at", "room"),
    Index("games_best", "player", "status", "score", "ended_at"),
    Index("games_of_day", "player", "ranked", "day"),
    Index("games_of_deal", "player", "deal"),
    Index("games_by_score", "deal", "variant", "contends", "score", "ended_at"),
    Index("games_by_time", "deal", "variant", "contends", "time", "ended_at"),
)

# What a player's games of one kind add up to. It outlives the games.
game_totals = Table(
    "game_totals",
    metadata,
    Column("player", Id, primary_key=True),
    Column("variant", Id, primary_key=True),
    Column("difficulty", Id, primary_key=True),
    Column("played", Integer, nullable=False),
    Column("won", Integer, nullable=False),
    Column("beaten", Integer, nullable=False),
    Column("best_time", BigInteger),
)

game_streaks = Table(
    "game_streaks",
    metadata,
    Column("player", Id, primary_key=True),
    Column("streak", Integer, nullable=False),
    Column("best_streak", Integer, nullable=False),
    Column("seen_at", BigInteger, nullable=False),
    Index("game_streaks_by_age", "seen_at"),
)

# How each two players of a race were placed. It outlives the games.
race_meetings = Table(
    "race_meetings",
    metadata,
    Column("player", Id, primary_key=True),
    Column("rival", Id, primary_key=True),
    Column("race", Id, primary_key=True),
    Column("lead", Integer, nullable=False),
    Index("race_meetings_by_rival", "rival"),
)

ended_events = Table(
    "ended_events",
    metadata,
    Column("event", Id, primary_key=True),
    Column("title", LargeBinary, nullable=False),
    Column("host", Id),
    Column("club", Id),
    Column("listed", Boolean, nullable=False),
    Column("daily", Boolean, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("entrants", Integer, nullable=False),
    Column("outline", LargeBinary, nullable=False),
)

# A deleted entrant keeps their line, as they do in the event's log, so that no rank changes.
event_standings = Table(
    "event_standings",
    metadata,
    Column("event", Id, primary_key=True),
    Column("entrant", Id, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("points", Double, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("bot", Boolean, nullable=False),
    Column("games", LargeBinary, nullable=False),
    Index("event_standings_by_position", "event", "position"),
    Index("event_standings_by_entrant", "entrant"),
)

# Games as revision 1 stored them. The store's migrations move them into `games` while people play,
# so no revision can drop the table before every store has been through that.
unconverted_games = Table(
    "unconverted_games",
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
