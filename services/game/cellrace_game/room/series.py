"""The running score of a chain of rematches."""

from cellrace_game.room.changes import Output
from cellrace_game.room.state import Room
from cellrace_store.schema.commands import Credit
from cellrace_store.schema.effects import Carry


def wins_after(room: Room) -> dict[str, int]:
    """Each player's wins in the series, this race included as far as it has gone."""
    wins = dict(room.record.wins)
    for seat in room.seats:
        if seat.has_won and seat.record.place == 1 and seat.record.kind != "ghost":
            wins[seat.player.id] = wins.get(seat.player.id, 0) + 1
    return wins


def carry(room: Room, out: Output) -> None:
    if room.record.rematch is not None:
        out.effects.append(Carry(room.id, room.record.rematch, wins_after(room)))


def credit(room: Room, command: Credit, now: int, out: Output) -> None:
    wins = room.record.wins
    if raised := {player: n for player, n in command.wins.items() if n > wins.get(player, 0)}:
        wins.update(raised)
        room.announce(now, out)
        carry(room, out)
