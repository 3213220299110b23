"""Ended events and their final standings, as rows of the archive."""

from collections import Counter

import msgspec

from cellrace_archive.rows import EventRow, StandingRow
from cellrace_protocol.bodies.events import RoundGame
from cellrace_store.schema.event_log import Founded, Terms
from cellrace_store.schema.event_order import (
    order_in_round,
    order_in_standings,
    plain,
    points_in_round,
    ranked,
)
from cellrace_store.schema.event_state import Entrant, EventState, Game

decode_games = msgspec.msgpack.Decoder(list[RoundGame | None]).decode


class _Outline(msgspec.Struct, array_like=True):
    """Fields of an `EventState`. They are stored by position, so a new one goes last."""

    terms: Terms
    began_at: int | None
    closed_at: int | None
    round: int
    started_rounds: int
    to_beat: Game | None
    removed: set[str]
    peeked: dict[str, int]
    unfinished: dict[int, dict[str, Game]]


_OUTLINED = _Outline.__struct_fields__


def final_rows(event: str, state: EventState) -> tuple[EventRow, list[StandingRow]]:
    terms, points = state.terms, dict.fromkeys(state.entrants, 0.0)
    games: dict[str, list[RoundGame | None]] = {p: [None] * terms.rounds for p in state.entrants}
    wins, times = Counter[str](), Counter[str]()
    for number in range(1, terms.rounds + 1):
        played = {
            player: (game, game.tally)
            for player, entrant in state.entrants.items()
            if (game := entrant.games.get(number)) and game.is_finished and game.tally
        }
        order = {p: order_in_round(t, game.time, terms.rank_by) for p, (game, t) in played.items()}
        for player, earned in points_in_round(state, number, order).items():
            game, tally = played[player]
            result = RoundGame(game.room, tally, game.time / 1000, plain(earned), game.seat)
            games[player][number - 1] = result
            points[player] += earned
            if tally.status == "won":
                wins[player] += 1
                times[player] += game.time
    order = {p: order_in_standings(points[p], wins[p], times[p]) for p in points}
    lines = [
        StandingRow(
            *(event, player, position, rank, points[player], wins[player]),
            *(state.entrants[player].bot, msgspec.msgpack.encode(games[player])),
        )
        for position, (player, (rank, _)) in enumerate(ranked(order).items())
    ]
    return EventRow(
        *(event, terms.title.encode(), state.host, terms.club, terms.listed),
        daily=terms.source == "daily",
        cancelled=state.is_cancelled,
        at=state.began_at or terms.starts_at or state.created_at,
        rounds=terms.rounds,
        entrants=len(lines),
        outline=msgspec.msgpack.encode([getattr(state, name) for name in _OUTLINED]),
    ), lines


def outlined_state(row: EventRow, line: StandingRow | None) -> EventState:
    """An ended event's state with no results, and with no entrant but the one of this `line`."""
    outline = msgspec.msgpack.decode(row.outline, type=_Outline)
    state = EventState(Founded(row.at, row.host, outline.terms))
    vars(state).update(msgspec.structs.asdict(outline), has_ended=True)
    if line:
        player = line.entrant
        games = {number: own[player] for number, own in state.unfinished.items() if player in own}
        state.entrants[player] = Entrant(line.bot, games)
    return state
