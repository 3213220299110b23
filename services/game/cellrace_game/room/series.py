"""The running score of a chain of rematches."""

from cellrace_game.changes import Changes
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store.schema.commands import Credit
from cellrace_store.schema.effects import Carry
from cellrace_store.schema.snapshots import SERIES_ROUNDS


def score_after(room: Room) -> tuple[dict[str, int], dict[str, dict[int, int]]]:
    """Each player's wins and places in the series, this race included as far as it has gone."""
    record = room.record
    wins = dict(record.wins)
    places = {
        player: kept
        for player, rounds in record.places.items()
        if (kept := {n: place for n, place in rounds.items() if n > record.round - SERIES_ROUNDS})
        or not rounds
    }
    if record.purpose.mode == "race":
        is_shared = sum(seat.place == 1 for seat in record.seats) > 1
        for seat in record.seats:
            if seat.kind == "ghost":
                continue
            # A player with no place yet is named too, so that later rooms know who it is.
            rounds = places.setdefault(seat.player, {})
            if seat.place:
                rounds[record.round] = seat.place
                if seat.place == 1 and not is_shared:
                    wins[seat.player] = wins.get(seat.player, 0) + 1
    return wins, places


def carry(room: Room, out: Changes) -> None:
    if room.record.rematch is not None:
        out.effects.append(Carry(room.id, room.record.rematch, *score_after(room)))


def credit(room: Room, command: Credit, now: int, out: Changes) -> None:
    record = room.record
    wins = record.wins | {p: n for p, n in command.wins.items() if n > record.wins.get(p, 0)}
    places = record.places | {p: record.places.get(p, {}) | r for p, r in command.places.items()}
    if (wins, places) != (record.wins, record.places):
        record.wins, record.places = wins, places
        # Only a room of format 2 is credited with a stranger. It learns the name when next loaded.
        room.names = {player: Player(player, "") for player in places | wins} | room.names
        room.announce(now, out)
        carry(room, out)
