"""Reads ended events from the archive's rows, so that no log has to be replayed."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from cellrace_archive.rows import EventRow, StandingRow
from cellrace_gateway.events import answers
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol import messages
from cellrace_store import keys
from cellrace_store.data.standings import decode_games, outlined_state
from cellrace_store.errors import ArchiveUnavailable

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction


class Ended(NamedTuple):
    """Ended events, and the lines in them of a player and of the viewer."""

    events: dict[str, EventRow]
    own: dict[str, StandingRow]
    viewers: dict[str, StandingRow]


async def read_ended(
    gateway: Gateway, events: list[str], player: str | None, viewer: str | None
) -> Ended:
    """Those of the events that the archive has. It is not asked about one that runs."""
    running = {*await gateway.store.logs.unarchived(events), *gateway.events.coming_heats()}
    wanted = [event for event in events if event not in running]

    def read(sql: "Transaction") -> Ended:
        lines = sql.events.lines
        return Ended(sql.events.get(wanted), lines(wanted, player), lines(wanted, viewer))

    try:
        return await gateway.store.archive.read(read) if wanted else Ended({}, {}, {})
    except ArchiveUnavailable:
        # An event that has only just ended can still be read from Redis.
        if len(await gateway.store.logs.in_redis(wanted)) < len(wanted):
            raise
        return Ended({}, {}, {})


async def ended_messages(
    gateway: Gateway, events: list[str], viewer: str | None
) -> dict[str, messages.Event]:
    """The `event` messages of those that the archive has. The caller checks who may see them."""
    ended = await read_ended(gateway, list(filter(keys.is_event_id, events)), viewer, None)
    names = await answers.names_of(gateway.store, (row.host for row in ended.events.values()))
    found = {}
    for event, row in ended.events.items():
        copy, line = EventCopy(event), ended.own.get(event)
        copy.state = outlined_state(row, line)
        played = sum(game is not None for game in decode_games(line.games)) if line else 0
        message = answers.event_message(copy, viewer, names)
        found[event] = replace(message, entrants=row.entrants, played=played)
    return found
