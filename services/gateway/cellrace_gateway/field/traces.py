"""An ended game's progress over time, which takes a replay to learn."""

import asyncio
from collections import OrderedDict
from functools import partial
from math import ceil
from weakref import WeakKeyDictionary

from cellrace_engine import Game, Refusal
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.field import Trace
from cellrace_protocol.errors import RequestError

KEPT_TRACES = 512
POINTS = 120
COMMANDS_A_SLICE = 40

_kept: WeakKeyDictionary[Gateway, OrderedDict[tuple[str, int], Trace]] = WeakKeyDictionary()


async def trace_of(gateway: Gateway, room: str, seat: int) -> Trace | None:
    """None where the game has not ended, or cannot be read."""
    kept, key = _kept.setdefault(gateway, OrderedDict()), (room, seat)
    if key not in kept:
        trace = await gateway.recent.get(("trace", key), 0, partial(_replay, gateway, room, seat))
        if trace is None:
            return None
        kept[key] = trace
        if len(kept) > KEPT_TRACES:
            kept.popitem(last=False)
    kept.move_to_end(key)
    return kept[key]


def thinned(trace: Trace, points: int) -> Trace:
    """At most this many points, evenly spaced, and the last always among them."""
    return trace[::-1][:: max(1, ceil(len(trace) / points))][::-1]


async def _replay(gateway: Gateway, room_id: str, index: int) -> Trace | None:
    try:
        room = await gateway.rooms.look(room_id, full=True)
    except RequestError as error:
        if error.code != "no_such_room":
            raise
        return None
    seat = room.seats[index]
    if room.deal is None or not seat.has_ended or seat.commands is None or seat.times is None:
        return None
    game, by_second = Game(room.deal, room.variant), {}
    for count, (command, time) in enumerate(zip(seat.commands, seat.times, strict=True), 1):
        try:
            game.play(command)
        except Refusal:
            return None
        by_second[ceil(time / 1000)] = game.progress
        if count % COMMANDS_A_SLICE == 0:
            await asyncio.sleep(0)
    return thinned(sorted(by_second.items()), POINTS)
