"""What a spectator wants to know of players: who they are, and where they are playing."""

from contextlib import suppress
from functools import partial

from cellrace_gateway.access import event_rules
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.games import Meetings
from cellrace_protocol.bodies.rooms import Playing, Racer, Racers
from cellrace_protocol.errors import RequestError
from cellrace_store import topics
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.snapshots import Snapshot

RACERS_SECONDS = 5.0
PLAYING_SECONDS = 1.0
GAMES_LOOKED_AT = 5
# A game with no move for this long has been left, though it may run for days.
LEFT_MS = 300_000
LEFT_RECHECK_SECONDS = 5.0

api = Api()


@api("GET /api/rooms/{room}/racers", token="optional")
async def get_racers(call: Call) -> Racers:
    """The ratings of a room's people, and the record between them if they are two."""
    record = await call.gateway.rooms.record(call.path["room"], may_be_stale=True)
    await call.gateway.viewers.is_admitted(call.player, record)
    people = tuple(seat.player for seat in record.seats if seat.kind == "human" or record.duel)
    read = partial(_racers, call.gateway, people)
    return await call.gateway.recent.get(("racers", people), RACERS_SECONDS, read)


@api("GET /api/players/{player}/playing", token="optional")
async def get_playing(call: Call) -> Playing:
    """The game that a player is playing now, if the caller could have found it in some list."""
    gateway, player = call.gateway, call.path["player"]
    read = partial(_rooms_in_play, gateway, player)
    for room in await gateway.recent.get(("playing", player), PLAYING_SECONDS, read):
        purpose = room.purpose
        if not isinstance(purpose, EventGame):
            is_attempt = purpose.mode == "solo" and room.seats[0].ranked
            if room.rules.listed or is_attempt or call.player == player:
                return Playing(room.room)
            continue
        with suppress(RequestError):
            copy = await gateway.viewers.event(call.player, purpose.event, may_be_stale=True)
            state = copy.state
            is_insider = call.player is not None and (
                state.terms.club or call.player == state.host or call.player in state.entrants
            )
            if state.terms.listed or is_insider:
                is_shown = event_rules.sees_boards(state, call.player, purpose.round)
                costs = is_shown and event_rules.is_peeking(state, call.player, purpose.round)
                return Playing(room.room, purpose.event, costs)
    return Playing(None)


async def _racers(gateway: Gateway, people: tuple[str, ...]) -> Racers:
    store = gateway.store
    names = await store.players.named(people)
    present = [player for player in people if not names[player].deleted]
    racers = []
    for player in present:
        skill = await store.ratings.skill(player)
        if skill.races:
            racers.append(Racer(player, skill.rating, skill.provisional))
    if len(people) == len(present) == 2:
        with suppress(ArchiveUnavailable):
            met = await store.records.against(*people)
            return Racers(racers, Meetings(met.races, met.ahead, met.behind))
    return Racers(racers, None)


async def _rooms_in_play(gateway: Gateway, player: str) -> list[Snapshot]:
    """The rooms in which the player has moved lately and still plays, the latest first."""
    account = await gateway.store.players.account(player)
    if account is None or account.banned:
        raise RequestError("not_found", "there is no such player")
    moved_at: list[tuple[int, Snapshot]] = []
    for game in await gateway.store.games.running(player, GAMES_LOOKED_AT):
        room = await gateway.rooms.find(game.room)
        if room and (seat := room.seats[game.seat]).is_playing:
            moved_at.append(((room.starts_at or 0) + seat.last_time, room))
    if moved_at:
        # Neither a move nor the passing of time announces itself.
        topics.recheck_in(LEFT_RECHECK_SECONDS)
    moved_at.sort(key=lambda each: -each[0])
    return [room for at, room in moved_at if gateway.store.clock.now() - at < LEFT_MS]
