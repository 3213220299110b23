"""A player's games, and how long they are kept."""

from cellrace_gateway.api.calls import PAGE, Api, Call
from cellrace_protocol.bodies.games import Games, Retention
from cellrace_store.clock import DAY

api = Api()


@api("GET /api/me/games", token="required", query=PAGE)
async def list_my_games(call: Call) -> Games:
    """The caller's ended games, newest first."""
    total, games = await call.store.games.ended(call.person.id, *call.page())
    return Games(total, await call.store.games.with_names(games))


@api("GET /api/retention")
async def get_retention(call: Call) -> Retention:
    """How long this server keeps what is not ranked."""
    return Retention(call.store.lifetimes.game / DAY, call.store.lifetimes.idle / DAY)
