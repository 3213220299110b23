"""Studying games: par, review, analysis, and solutions written elsewhere."""

import asyncio
from typing import Any

import msgspec

import cellrace_engine as engine
from cellrace_engine.deal_numbers import deal_number
from cellrace_engine.translation import read_solution
from cellrace_gateway.access import addresses
from cellrace_gateway.access.fairness import hints_off_error
from cellrace_gateway.access.in_play import deals_in_play
from cellrace_gateway.access.visibility import deal_to_study, ended_seat, sight_of
from cellrace_gateway.api.calls import Api, Call, whole_number
from cellrace_protocol.bodies.study import Finding, Findings, Imported, Par, Review
from cellrace_protocol.errors import RequestError
from cellrace_protocol.from_engine import tally_of
from cellrace_protocol.limits import MAX_SEATS
from cellrace_store import topics
from cellrace_store.data.searches import REVIEWED_COMMANDS, Searches

ANALYSIS_SECONDS = 1.0
ASK_AGAIN_SECONDS = 10.0

api = Api()


@api("GET /api/rooms/{room}/par", token="optional")
async def get_par(call: Call) -> Par:
    """Our best line for the room's deal. Asking starts the search; `track` it while it works."""
    room, viewer = await call.room()
    subject = f"{room.variant}:{deal_to_study(room, viewer)}"
    found = await call.store.pars.get(subject)
    if found is None:
        await _ask(call, call.store.pars, subject)
    return found or Par("working")


@api("GET /api/rooms/{room}/seats/{seat}/review", token="optional")
async def get_review(call: Call) -> Review:
    """The review of an ended game. Asking starts the search; `track` it while it works."""
    index = whole_number("seat", call.path["seat"], 0, MAX_SEATS - 1)
    room, viewer = await call.room()
    deal_to_study(room, viewer)
    length = ended_seat(room, index).seq
    if length > REVIEWED_COMMANDS:
        raise RequestError("too_large", f"a review takes up to {REVIEWED_COMMANDS} commands")
    subject = f"{room.room}:{index}"
    found = await call.store.reviews.get(subject)
    if found is None or found.state == "working":
        await _ask(call, call.store.reviews, subject)
    return found or Review("working", 0, length + 1)


@api("GET /api/rooms/{room}/analysis", token="optional")
async def get_analysis(call: Call) -> Findings:
    """The solver's view of each position so far, on the boards that the caller is shown."""
    room, viewer = await call.room(full=True)
    sight = sight_of(room, viewer)
    playing = (
        await deals_in_play(call.store, call.gateway.rooms, call.player) if call.player else {}
    )
    is_seated = sight.you is not None and room.seats[sight.you].is_playing
    if sight.hints_off:
        raise hints_off_error()
    if is_seated or (sight.boards and room.deal in playing.values()):
        raise RequestError("hints_off", "you are playing this deal")
    await call.gateway.workers.subscriber(room.room)

    async def of_seat(index: int) -> list[Finding | None] | None:
        commands = room.seats[index].commands
        if index not in sight.boards or commands is None:
            return None
        return await call.gateway.analyses.findings.of_game(room, index, commands, ANALYSIS_SECONDS)

    seats = await asyncio.gather(*map(of_seat, range(len(room.seats))))
    is_working = any(None in seat for seat in seats if seat)
    if is_working:
        topics.recheck_in(ANALYSIS_SECONDS)
    return Findings("working" if is_working else "done", seats)


@api(
    "POST /api/imports",
    token="optional",
    body=bytes,
    query=("deal", "variant"),
    heavy=True,
    only_looks=True,
)
async def import_solution(call: Call) -> Imported:
    """Translate a solution in any dialect. `deal` may be left out where its heading names it."""
    gateway, deal, variant = call.gateway, call.query.get("deal"), call.query.get("variant") or None
    try:
        number = deal_number(deal) if deal else None
    except ValueError as error:
        raise RequestError("bad_message", f"`deal` is wrong: {error}") from None
    if variant is not None and variant not in engine.VARIANTS:
        raise RequestError("bad_message", f"`variant` is one of {', '.join(engine.VARIANTS)}")
    loop = asyncio.get_running_loop()
    imported = await loop.run_in_executor(
        gateway.heavy_thread, _translate, call.data, number, variant
    )
    await gateway.viewers.fairness.check(call.player, imported.deal)
    return imported


def _translate(text: bytes, deal: int | None, variant: str | None) -> Imported:
    try:
        solution = read_solution(text, deal, variant)
    except engine.TranslationError as error:
        raise RequestError("bad_solution", error.message, error.reason, error.values) from None
    tally = tally_of(engine.replay(*solution))
    return msgspec.convert({**solution._asdict(), "tally": tally}, Imported)


async def _ask(call: Call, searches: Searches[Any], subject: str) -> None:
    # A search that fails is dropped from its queue, and has to be asked for again.
    topics.recheck_in(ASK_AGAIN_SECONDS)
    if not await searches.is_queued(subject):
        await call.spend(addresses.SEARCHES)
        if not await searches.ask(subject, call.player or ""):
            raise RequestError("unavailable", "too many searches are waiting: try again")
