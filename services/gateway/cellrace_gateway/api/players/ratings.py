"""The ladder, and what a race did to its players' ratings."""

from cellrace_gateway.api.calls import PAGE, Api, Call
from cellrace_gateway.workers import no_such_room_error
from cellrace_protocol.bodies.ratings import Ladder, RatingChanges, Rung
from cellrace_store import keys
from cellrace_store.schema.purposes import DuelGame

api = Api()


@api("GET /api/ladder", token="optional", query=PAGE)
async def get_ladder(call: Call) -> Ladder:
    """Players by their rating from quick matches and duels."""
    total, page = await call.store.ratings.page(*call.page())
    own = await call.store.ratings.ranks([call.caller.id] if call.caller else [])
    names = await call.store.players.named(placed.player for placed in page + own)
    rungs = [
        Rung(
            placed.rank,
            names[placed.player],
            placed.skill.rating,
            placed.skill.races,
            placed.skill.provisional,
        )
        for placed in page + own
    ]
    return Ladder(total, rungs[: len(page)], rungs[-1] if own else None)


@api("GET /api/rooms/{room}/ratings")
async def get_rating_changes(call: Call) -> RatingChanges:
    """What a rated race or a duel did to its players' ratings."""
    if not keys.is_room_id(call.path["room"]):
        raise no_such_room_error()
    changes = await call.store.ratings.changes(call.path["room"])
    record = None if changes else await call.store.logs.record(call.path["room"])
    if record and isinstance(record.purpose, DuelGame) and record.purpose.race:
        changes = await call.store.ratings.changes(record.purpose.race)
    names = await call.store.players.named(change.player for change in changes)
    return RatingChanges([change for change in changes if not names[change.player].deleted])
