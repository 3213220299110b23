"""A room as it was a little while ago, which is what delayed spectators are shown.

Only moves, and the results that follow from them, are held back. The past room's `v` is the present
one's less the moves that are held back, so every gateway counts it alike and it never falls.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cellrace_engine import Game, replay
from cellrace_protocol.from_engine import board_of, tally_of
from cellrace_store.schema.room_log import line_of
from cellrace_store.schema.snapshots import SeatState, Snapshot


class ShownGame(NamedTuple):
    """A seat's game as far as it is shown. `times` count from the room's start."""

    game: Game
    commands: list[str]
    times: list[int]


def commands_by(room: Snapshot, moment: int) -> tuple[int, ...]:
    """How many commands each seat of a full snapshot had played by then."""
    elapsed = moment - (room.starts_at or 0)
    return tuple(bisect_right(seat.times or (), elapsed) for seat in room.seats)


def games_after(room: Snapshot, counts: Sequence[int]) -> list[ShownGame]:
    """Replay that many commands of each seat of a full snapshot."""
    assert room.deal is not None
    games = []
    for seat, count in zip(room.seats, counts, strict=True):
        commands, times = (seat.commands or [])[:count], (seat.times or [])[:count]
        games.append(ShownGame(replay(room.deal, room.variant, commands), commands, times))
    return games


def as_it_was(room: Snapshot, games: Sequence[ShownGame], v: int, behind: int) -> Snapshot:
    """The room with these games in its seats. It has `commands` and `times` if the room has."""
    pairs = list(zip(room.seats, games, strict=True))
    seats = [_seat(seat, shown) for seat, shown in pairs]
    past = replace(room, v=v, seats=seats, behind=behind)
    if any(seat.has_ended and shown.game.status == "playing" for seat, shown in pairs):
        # All of these follow from the end of a game that is still running here.
        past.phase, past.rematch = "playing", None
        for seat in seats:
            seat.away_until = seat.counted = seat.rematch_until = None
            if seat.tally is None or seat.tally.status != "won":
                seat.place = None
    return past


def _seat(seat: SeatState, shown: ShownGame) -> SeatState:
    is_full = seat.commands is not None
    return replace(
        seat,
        seq=len(shown.commands),
        line=line_of(shown.commands),
        last_time=shown.times[-1] if shown.times else 0,
        ending=None if shown.game.status == "playing" else seat.ending,
        tally=tally_of(shown.game, seat.tally.hints if seat.tally else 0),
        board=board_of(shown.game),
        commands=shown.commands if is_full else None,
        times=shown.times if is_full else None,
    )
