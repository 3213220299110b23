"""The games of one round of an event."""

from msgspec import structs

from cellrace_gateway.api.calls import PAGE, Api, Call, whole_number
from cellrace_gateway.events import answers
from cellrace_gateway.events.entrant_names import names_in
from cellrace_gateway.events.spectated import copy_for
from cellrace_gateway.events.standings import Round, table_of
from cellrace_protocol.bodies.event_rounds import RoundEntry, RoundPage
from cellrace_protocol.limits import MAX_ROUNDS

api = Api()


@api("GET /api/events/{event}/rounds/{round}", token="optional", query=(*PAGE, "player"))
async def get_round(call: Call) -> RoundPage:
    """A page of a round's games, best first, and the caller's own. `player` keeps only theirs."""
    number = whole_number("round", call.path["round"], 1, MAX_ROUNDS)
    offset, limit = call.page()
    copy = await call.gateway.viewers.event(call.player, call.path["event"])
    table = await table_of(copy_for(copy, call.player, call.store.clock.now()))
    round_ = table.rounds.get(number)
    if round_ is None:
        return RoundPage(0, [], None)
    order = round_.by_progress if copy.state.running_round == number else _by_points(round_)
    page = order[offset : offset + limit]
    if wanted := call.query.get("player"):
        page = [placed for placed in order if placed[1] == wanted]
    own = [placed for placed in order if placed[1] == call.player]
    names = await names_in(call.store, copy, table, (player for _, player in page + own))
    entries = []
    for place, player in page + own:
        fields = structs.asdict(answers.placing(copy, round_, round_.index[player], names))
        fields |= {"place": place, "seat": round_.games[player][0].seat}
        entries.append(RoundEntry(**fields, points=round_.points[player]))
    return RoundPage(len(order), entries[: len(page)], entries[-1] if own else None)


def _by_points(round_: Round) -> list[tuple[int, str]]:
    places: dict[float, int] = {}
    return [
        (places.setdefault(points, place), player)
        for place, (player, points) in enumerate(round_.points.items(), 1)
    ]
