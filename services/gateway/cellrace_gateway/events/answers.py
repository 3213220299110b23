"""An event and its standings in the protocol's words, as one viewer may see them."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from cellrace_gateway.access import event_rules
from cellrace_gateway.events.standings import Round, Table
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol import messages
from cellrace_protocol.bodies.events import RoundGame, StandingsEntry
from cellrace_protocol.event_shapes import Placing, Standing, ToBeat
from cellrace_protocol.shapes import Player, SeatKind, Tally
from cellrace_store.schema.event_order import plain
from cellrace_store.schema.event_state import Game
from cellrace_store.schema.snapshots import BOTS_BY_ID
from cellrace_store.store import Store

NAMES_AT_ONCE = 200

Names = Mapping[str, Player]


async def names_of(store: Store, players: Iterable[str | None]) -> dict[str, Player]:
    wanted = [player for player in players if player]
    names: dict[str, Player] = {}
    for start in range(0, len(wanted), NAMES_AT_ONCE):
        names |= await store.players.named(wanted[start : start + NAMES_AT_ONCE])
    return names | BOTS_BY_ID


def event_message(copy: EventCopy, player: str | None, names: Names) -> messages.Event:
    """`names` must have the host's."""
    state, terms = copy.state, copy.state.terms
    entrant = state.entrants.get(player or "")
    games = list(entrant.games.values()) if entrant else []
    has_round = state.round > 0 and state.closed_at is None
    return messages.Event(
        event=copy.id,
        title=terms.title,
        pace=terms.pace,
        phase=state.phase,
        rounds=terms.rounds,
        round=(state.round if has_round else state.started_rounds) or None,
        starts_at=state.began_at or terms.starts_at,
        ends_at=state.closed_at or terms.ends_at,
        entrants=len(state.entrants),
        host=names[state.host] if state.host else None,
        entered=entrant is not None,
        variant=terms.variant,
        rank_by=terms.rank_by,
        time_limit=terms.time_limit,
        pause=terms.pause,
        spectators=terms.spectators,
        bots=terms.bots,
        listed=terms.listed,
        club=terms.club,
        chosen=terms.source == "chosen",
        daily=terms.source == "daily",
        day=state.day,
        challenge=terms.challenge,
        deals=event_rules.deals_seen(state, player),
        paused=state.is_pause,
        round_starts_at=state.round_starts_at if has_round else None,
        round_ends_at=state.round_ends_at if has_round else None,
        cancelled=state.is_cancelled,
        removed=player in state.removed,
        first_round=max(1, state.round) + event_rules.has_peeked(state, player, state.round),
        played=sum(game.is_finished and not game.is_void for game in games),
        game=games[-1].room if games and not games[-1].is_finished else None,
        to_beat=_to_beat(state.to_beat),
        delay=terms.delay,
    )


async def event_answer(store: Store, copy: EventCopy, player: str | None) -> messages.Event:
    return event_message(copy, player, await names_of(store, [copy.state.host]))


def standing(copy: EventCopy, table: Table, player: Player) -> Standing:
    rank, points, wins = table.lines[player.id]
    win_ms = sum(round_.win_times.get(player.id, 0) for round_ in table.rounds.values())
    return Standing(rank, player, plain(points), wins, _kind(copy, player.id), win_ms / 1000)


def standings_entry(copy: EventCopy, table: Table, player: Player) -> StandingsEntry:
    rounds = map(table.rounds.get, range(1, copy.state.terms.rounds + 1))
    games = [_round_game(each, player.id) if each else None for each in rounds]
    return StandingsEntry(**structs.asdict(standing(copy, table, player)), games=games)


def placing(copy: EventCopy, round_: Round, index: int, names: Names) -> Placing:
    place, player = round_.by_progress[index]
    game, tally = round_.games[player]
    return Placing(
        place, names[player], _kind(copy, player), game.room, tally, _seconds(game, tally)
    )


def _to_beat(game: Game | None) -> ToBeat | None:
    return ToBeat(game.tally, game.time / 1000) if game and game.tally else None


def _round_game(round_: Round, player: str) -> RoundGame | None:
    if player not in round_.games:
        return None
    game, tally = round_.games[player]
    points = plain(round_.points[player])
    return RoundGame(game.room, tally, _seconds(game, tally), points, game.seat)


def _seconds(game: Game, tally: Tally) -> float | None:
    return game.time / 1000 if game.tally is tally else None


def _kind(copy: EventCopy, player: str) -> SeatKind:
    entrant = copy.state.entrants.get(player)
    return "bot" if entrant and entrant.bot else "human"
