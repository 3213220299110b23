"""A room that is one player's game in a duel. The duel gives it its deal, and later its places."""

from cellrace_engine import replay
from cellrace_game.changes import Changes
from cellrace_game.room import endings, play
from cellrace_game.room.state import Room
from cellrace_store.schema.commands import DuelDealt, DuelDecided
from cellrace_store.schema.purposes import DuelGame
from cellrace_store.schema.room_log import SeatRecord


def dealt(room: Room, command: DuelDealt, now: int, out: Changes) -> None:
    record = room.record
    record.claiming = False
    if command.deal is None:
        endings.abandon(room, "round_ended", now, out)
        return
    # The player's clock starts with their cards, however long the duel took to answer.
    record.deal, record.starts_at = command.deal, now
    if ghost := command.rival:
        room.add_seat(SeatRecord(ghost.player.id, "ghost", True, script=ghost.script), ghost.player)
    play.start(room, now, out)


def decided(room: Room, command: DuelDecided, now: int, out: Changes) -> None:
    """Put the rival's ended game beside the player's, and give both their places."""
    record = room.record
    if record.is_decided or record.phase != "ended":
        return
    assert isinstance(record.purpose, DuelGame)
    assert record.deal is not None
    if len(room.seats) == 1:
        player, script = command.rival.player, command.rival.script
        rival = SeatRecord(player.id, "ghost", ready=True)
        rival.times, rival.commands = [time for time, _ in script], [move for _, move in script]
        room.add_seat(rival, player)
        room.seats[1].take_up(replay(record.deal, record.variant, rival.commands))
    for seat, place in zip(record.seats, command.places, strict=True):
        seat.place = place
    record.purpose.rated, record.purpose.race, record.decided_at = command.rated, command.race, now
    room.announce(now, out)
