"""A game in its three forms: in its room's log, as a row of the archive, and as a summary."""

from itertools import combinations

import msgspec

from cellrace_archive.rows import GameRow, MeetingRow
from cellrace_protocol.bodies.games import GameSummary, Rival
from cellrace_protocol.shapes import Player, SeatKind, Tally
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord

_decode_rivals = msgspec.msgpack.Decoder(list[tuple[str, SeatKind, int | None]]).decode


class _StoredGame(GameSummary, array_like=True):
    """A running game is stored by position, so a new field goes last and has a default."""


_decode = msgspec.msgpack.Decoder(_StoredGame).decode


def encode_summary(game: GameSummary) -> bytes:
    return msgspec.msgpack.encode(msgspec.structs.astuple(game))


def decode_summary(stored: bytes) -> GameSummary:
    return GameSummary(*msgspec.structs.astuple(_decode(stored)))


def counts(game: GameSummary) -> bool:
    """Whether an ended game counts. This is the rule for every total, streak and record.

    Practice does not count, nor does an unranked solo game that was left before its first move,
    nor a duel's game until the duel is decided.
    """
    is_casual = game.mode == "solo" and not (game.ranked or game.event)
    is_untouched = game.tally is not None and game.tally.moves == game.tally.undos == 0
    return not (game.practice or game.undecided or (is_casual and is_untouched))


def rows_of(room: str, record: RoomRecord, now: int) -> list[GameRow]:
    """The ended games in a room that were somebody's own."""
    return [
        row_of(room, record, index, seat.final.tally, now)
        for index, seat in enumerate(record.seats)
        if seat.final and not seat.is_scripted and not seat.barred
    ]


def row_of(room: str, record: RoomRecord, index: int, tally: Tally, now: int) -> GameRow:
    """A game that was played offline has no times, and is taken to have ended `now`."""
    seat, purpose, started_at = record.seats[index], record.purpose, record.starts_at or 0
    time = seat.times[-1] if purpose.is_timed and seat.times else None
    event = purpose.event if isinstance(purpose, EventGame) else None
    game = GameSummary(room, index, purpose.mode, record.variant, record.day, seat.ranked, 0)
    game.tally, game.event, game.practice = tally, event, not purpose.counts
    game.undecided = record.is_undecided_duel
    others = [each for each in record.seats if each is not seat]
    rivals = [(each.player, "human" if record.duel else each.kind, each.place) for each in others]
    # A running race may still hide its boards, and an event shows its games only as it sees fit.
    is_public = record.phase == "ended" and (event is None or seat.ranked)
    is_fair_win = tally.status == "won" and not tally.hints and seat.kind == "human"
    return GameRow(
        *(room, seat.player, index, purpose.name, purpose.mode, record.variant),
        difficulty=record.rules.difficulty if record.source == "drawn" else None,
        deal=record.deal or 0,
        day=record.day,
        ranked=seat.ranked,
        event=event,
        started_at=started_at,
        ended_at=now if time is None else started_at + time,
        time=time,
        place=seat.place if purpose.mode == "race" else None,
        rivals=msgspec.msgpack.encode(rivals),
        counts=counts(game),
        contends=counts(game) and is_public and is_fair_win,
        duel=record.duel,
        **msgspec.structs.asdict(tally),
    )


def meetings_of(room: str, record: RoomRecord) -> list[MeetingRow]:
    """How each two players of a race were placed, as far as that is settled."""
    # A place is given once it cannot change, so whoever has none yet comes later.
    last = len(record.seats) + 1
    people = [s for s in record.seats if record.duel or not (s.is_scripted or s.barred)]
    places = {seat.player: seat.place or last for seat in people}
    return [
        MeetingRow(player, rival, record.duel or room, (own < theirs) - (own > theirs))
        for (player, own), (rival, theirs) in combinations(sorted(places.items()), 2)
        if min(own, theirs) < last
    ]


def summary_of(row: GameRow, struck: bool = False) -> GameSummary:
    fields = row._asdict()
    tally = {name: fields[name] for name in Tally.__struct_fields__}
    time = None if row.time is None else row.time / 1000
    game = msgspec.convert(fields | {"tally": tally, "time": time, "rivals": []}, GameSummary)
    game.rivals = [
        Rival(Player(p, ""), kind, place) for p, kind, place in _decode_rivals(row.rivals)
    ]
    game.practice, game.struck = row.purpose == "practice", struck
    game.undecided = row.duel is not None and row.place is None
    return game
