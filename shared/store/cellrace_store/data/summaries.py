"""How a game's summary is stored: by position, so that a new field goes last and has a default."""

import msgspec

from cellrace_protocol.bodies.games import GameSummary, Rival
from cellrace_protocol.shapes import Player
from cellrace_store.schema.room_log import RoomRecord


class _StoredGame(GameSummary, array_like=True):
    pass


_decode = msgspec.msgpack.Decoder(_StoredGame).decode


def encode_summary(game: GameSummary) -> bytes:
    return msgspec.msgpack.encode(msgspec.structs.astuple(game))


def decode_summary(stored: bytes) -> GameSummary:
    return GameSummary(*msgspec.structs.astuple(_decode(stored)))


def age_of(game: GameSummary) -> tuple[int, str]:
    """Lists are in descending order of this."""
    return game.ended_at or 0, game.room


def completed(game: GameSummary, record: RoomRecord) -> GameSummary:
    """A summary of format 1, with what that format left to the room's log."""
    own = record.seats[game.seat]
    return msgspec.structs.replace(
        game,
        place=own.place if game.mode == "race" else None,
        rivals=[
            Rival(Player(seat.player, ""), seat.kind, seat.place)
            for seat in record.seats
            if seat is not own
        ],
        time=own.times[-1] / 1000 if own.times else None,
        practice=not record.purpose.counts,
    )
