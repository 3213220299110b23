"""Plays a seat's game with the solver. `cellrace bot` uses it; it is not public."""

import asyncio
import random
import time

from cellrace_client.room import Room
from cellrace_engine import Game
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Tally
from cellrace_solver import solve
from cellrace_solver.pacing import pace_line

BUDGETS = (0.1, 3.0)


async def play_out(room: Room, pace: str) -> Tally:
    """Win at a person's pace, or an `instant` one; resign where the solver finds no win."""
    began, deal, variant = time.monotonic(), room.state.deal, room.state.variant
    try:
        if deal is not None:
            for at, command in await asyncio.to_thread(_script, deal, variant, pace):
                await asyncio.sleep(began + at / 1000 - time.monotonic())
                await room.play(command)
    except RequestError as error:
        # The time limit resigns the game under the bot's hands.
        if error.code not in ("game_over", "out_of_order"):
            raise
    assert room.seat.tally is not None
    return room.seat.tally


def _script(deal: int, variant: str, pace: str) -> list[tuple[int, str]]:
    for budget in BUDGETS:
        if line := solve(Game(deal, variant), budget).commands:
            if pace == "instant":
                return [(0, command) for command in line]
            return pace_line(variant, deal, line, pace, random.getrandbits(32))
    return [(0, "resign")]
