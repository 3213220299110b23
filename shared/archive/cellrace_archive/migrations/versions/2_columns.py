"""Games with real columns, totals, meetings in races, and the standings of ended events."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Text

revision = "2"
down_revision = "1"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    # This takes no time however many there are. They are converted while people play.
    op.rename_table("games", "unconverted_games")
    op.create_table(
        "games",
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
    op.create_table(
        "game_totals",
        Column("player", Id, primary_key=True),
        Column("variant", Id, primary_key=True),
        Column("difficulty", Id, primary_key=True),
        Column("played", Integer, nullable=False),
        Column("won", Integer, nullable=False),
        Column("beaten", Integer, nullable=False),
        Column("best_time", BigInteger),
    )
    op.create_table(
        "game_streaks",
        Column("player", Id, primary_key=True),
        Column("streak", Integer, nullable=False),
        Column("best_streak", Integer, nullable=False),
        Column("seen_at", BigInteger, nullable=False),
        Index("game_streaks_by_age", "seen_at"),
    )
    op.create_table(
        "race_meetings",
        Column("player", Id, primary_key=True),
        Column("rival", Id, primary_key=True),
        Column("race", Id, primary_key=True),
        Column("lead", Integer, nullable=False),
        Index("race_meetings_by_rival", "rival"),
    )
    op.create_table(
        "ended_events",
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
    op.create_table(
        "event_standings",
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
