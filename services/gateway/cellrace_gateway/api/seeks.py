"""Who waits for a quick match now."""

from cellrace_gateway.api.calls import Api, Call
from cellrace_protocol.bodies.seeks import Seek, Seeks
from cellrace_store import topics
from cellrace_store.schema.commands import MATCH_QUEUE, ListSeekers
from cellrace_store.schema.updates import Seekers

# A seeker whose gateway or worker has died goes with no announcement.
RECHECK_SECONDS = 1.0

api = Api()


@api("GET /api/seeks")
async def list_seeks(call: Call) -> Seeks:
    """The people who wait for a quick match with anyone."""
    return await call.gateway.recent.for_trackers("seeks", lambda: _seeks(call, None))


@api("GET /api/me/challenges", token="required")
async def list_challenges(call: Call) -> Seeks:
    """The people who wait for a quick match with the caller. They learn that it was `seen`."""
    return await _seeks(call, call.person.id)


async def _seeks(call: Call, rival: str | None) -> Seeks:
    topics.depend_on(topics.SEEKS + (rival or ""))
    reply = await call.gateway.workers.ask(ListSeekers(MATCH_QUEUE, None, rival))
    assert isinstance(reply, Seekers)
    if reply.seekers:
        topics.recheck_in(RECHECK_SECONDS)
    names = await call.store.players.named(each.player for each in reply.seekers)
    return Seeks(
        [
            Seek(names[each.player], each.rating, "daily" if each.is_daily else None, each.since)
            for each in reply.seekers
            if not names[each.player].deleted
        ]
    )
