"""Topics, by which gateways learn which tracked answers may have changed.

Code that reads something calls `depend_on` before the read, and code that changes it calls
`announce` after the write. A route therefore depends on all that was read for it.
"""

from collections.abc import Hashable
from contextvars import ContextVar
from typing import Protocol

import msgspec

from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.updates import Changed

# The first part of each topic is its kind. These have an id, a day or a number after it.
ACCOUNT = "account:"  # A player's name, flags and tokens. `Notices.post` announces it.
PLAYER = "player:"  # A player's ended games, attempts, rating, devices, clubs and events.
RUNNING = "running:"  # A player's running games.
ATTEMPTS = "attempts:"  # Who has begun a day's deal.
LIVE = "live:"  # Who is playing a day's deal now.
BOARD = "board:"  # A day's leaderboard.
CLUB = "club:"
LOG = "log:"  # An event, or what is stored of a room's ended games.
PROGRESS = "progress:"  # An event's running games.
DEAL = "deal:"  # The games that have ended on a deal.
DUEL = "duel:"
DUELS = "duels:"  # A player's lists of duels, their blocks, and their rated results today.
SEARCH = "search:"
SEEKS = "seeks:"  # Who waits for a quick match with a player, or with no id, with anyone.
# These stand alone.
DAILY_DEALS = "daily deals"
LADDER = "ladder"
LISTED_EVENTS = "listed events"
LISTED_ROOMS = "listed rooms"
# An answer that has met a failure is worked out again after this long.
RETRY_SECONDS = 2.0


class Reader(Protocol):
    def depend_on(self, topic: Hashable) -> None: ...
    def recheck_in(self, seconds: float) -> None: ...


# A gateway sets this while it works out an answer that may be tracked.
reader: ContextVar[Reader | None] = ContextVar("reader", default=None)


def depend_on(*topics: Hashable) -> None:
    """The answer that is being worked out, if any, may change when one of these topics does."""
    if (current := reader.get()) is not None:
        for topic in topics:
            current.depend_on(topic)


def recheck_in(seconds: float) -> None:
    """The answer that is being worked out, if any, may change by then with no announcement."""
    if (current := reader.get()) is not None:
        current.recheck_in(seconds)


def announce(connection: Connection, *topics: str) -> None:
    """Tell every gateway that these topics have changed. It neither waits nor fails."""
    if topics:
        message = msgspec.msgpack.encode([Changed(topics)])
        call = ("SPUBLISH", keys.CHANGES + connection.channel_suffix, message)
        connection.unconfirmed.send(call, lambda reply: None, keys.CHANGES)
