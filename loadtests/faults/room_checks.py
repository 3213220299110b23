"""Compares one room's log with what its players and followers were told."""

from collections.abc import Iterator

from cellrace_engine import Game, Refusal, replay
from cellrace_protocol.shapes import Tally
from cellrace_store.clock import day_close
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord, SeatRecord
from loadtests.faults.ledger import Told, picture

# Its kind, and what was found.
Violation = tuple[str, str]


def tally_of(game: Game) -> Tally:
    """The harness asks for no hints."""
    return Tally(game.status, game.home, game.moves, game.undos, 0, game.score, game.progress)


def final_tally(record: RoomRecord, seat: SeatRecord) -> Tally | None:
    """None before the deal, and where the log does not replay."""
    if record.deal is None or not record.is_dealt:
        return None
    try:
        return tally_of(replay(record.deal, record.variant, seat.commands))
    except Refusal:
        return None


def deadline_of(record: RoomRecord, seat: SeatRecord) -> tuple[int, str] | None:
    """When the rules end this seat's game, and why. It owes nothing to the worker's own sums."""
    deadlines = []
    if isinstance(record.purpose, EventGame):
        # The event's own checks vouch for this moment. A daily attempt goes on past it.
        if record.purpose.ends_at and record.source != "daily":
            deadlines.append((record.purpose.ends_at, "end of a round"))
    elif record.starts_at and record.rules.time_limit:
        deadlines.append((record.starts_at + 1000 * record.rules.time_limit, "time limit"))
    if seat.ranked and record.day:
        deadlines.append((day_close(record.day), "close of day"))
    return min(deadlines, default=None)


def overdue(record: RoomRecord, now: int) -> str | None:
    """The deadline that fell due by `now` and has not fired, if there is one."""
    # On today's deal, an event's game waits for its player until the round ends.
    is_patient = isinstance(record.purpose, EventGame) and record.source == "daily"
    wait = 1000 * (record.rules.time_limit or 0) if is_patient else 0
    if record.phase == "countdown" and (record.starts_at or 0) + wait <= now:
        return "countdown"
    for seat in record.seats if record.phase == "playing" else ():
        deadline = deadline_of(record, seat)
        if deadline and deadline[0] <= now:
            tally = final_tally(record, seat)
            if tally and tally.status == "playing":
                return deadline[1]
    return None


def ended_by(record: RoomRecord, seat: SeatRecord) -> str | None:
    """The deadline at whose very moment this seat was resigned, if there is one."""
    deadline = deadline_of(record, seat)
    if deadline is None or seat.commands[-1:] != ["resign"]:
        return None
    return deadline[1] if seat.times[-1] == max(0, deadline[0] - (record.starts_at or 0)) else None


def check_room(record: RoomRecord, told: Told) -> Iterator[Violation]:
    for index, player, ranked, place in told.seats:
        seat = record.seats[index] if index < len(record.seats) else SeatRecord("nobody")
        if (seat.player, seat.ranked) != (player, ranked) or place not in (None, seat.place):
            yield "untrue", f"seat {index} was shown as {(player, ranked, place)}"
    for index, seat in enumerate(record.seats):
        if not seat.is_scripted:
            yield from _check_commands(record, index, seat, told)
        if record.deal is not None:
            yield from _check_positions(Game(record.deal, record.variant), index, seat, told)


def _check_commands(
    record: RoomRecord, index: int, seat: SeatRecord, told: Told
) -> Iterator[Violation]:
    stored = {(index, seq, command) for seq, command in enumerate(seat.commands, 1)}
    for each, seq, command in sorted((told.acknowledged | told.moves) - stored):
        if each == index:
            found = seat.commands[seq - 1 : seq]
            yield "lost", f"seat {index} was told {command} as command {seq}; the log has {found}"
    for _, seq, command in sorted(stored - told.acknowledged - told.unknown):
        if seq < len(seat.commands) or not (seat.barred or ended_by(record, seat)):
            yield "doubled", f"command {seq} of seat {index}, {command}, was never acknowledged"
    deadline = deadline_of(record, seat)
    if seat.times and deadline and seat.times[-1] > max(0, deadline[0] - (record.starts_at or 0)):
        yield "deadline", f"seat {index} moved after its {deadline[1]}"


def _check_positions(game: Game, index: int, seat: SeatRecord, told: Told) -> Iterator[Violation]:
    positions = [position for position in told.positions if position[0] == index]
    pictured = {seq for _, seq, _, seen in positions if seen is not None}
    tallies, pictures = {}, {}
    for seq, command in enumerate([None, *seat.commands]):
        try:
            if command is not None:
                game.play(command)
        except Refusal as refusal:
            yield "doubled", f"command {seq} of seat {index} does not replay: {refusal}"
            return
        tallies[seq] = tally_of(game)
        if seq in pictured:
            board = game.board
            columns = list(map(list, board.columns))
            pictures[seq] = picture(columns, list(board.cells), dict(board.homes))
    for _, seq, tally, seen in positions:
        if tally != tallies.get(seq):
            yield "untrue", f"seat {index} was shown {tally} at {seq}, not {tallies.get(seq)}"
        elif seen is not None and seen != pictures[seq]:
            yield "untrue", f"seat {index} was shown a wrong board after command {seq}"
    for tally in {tally for each, tally in told.tallies if each == index} - set(tallies.values()):
        yield "untrue", f"seat {index} was shown {tally}, which it never had"
