"""What the harness's players have in common: real clients, which play a game to some end."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache

from cellrace_client import Client, Room
from cellrace_engine import Game
from cellrace_protocol.errors import RequestError
from cellrace_solver import solve
from loadtests.faults.ledger import Ledger

PATIENCE = 300.0
# What a deadline may rightly answer.
DEADLINE_REFUSALS = ("game_over", "out_of_order")


@cache
def line_for(deal: int) -> list[str]:
    return solve(Game(deal), 2, first=True).commands or []


class Players:
    """A few players on two gateways, who play until `closing` is set."""

    def __init__(
        self, urls: list[str], ledger: Ledger, seed: str, pause: float, closing: asyncio.Event
    ) -> None:
        self._ledger = ledger
        self._random = random.Random(seed)
        self._urls = self._random.sample(urls, 2)
        self._pause = pause
        self._closing = closing

    async def _play(self, room: Room, may_stop: bool = False, pause: float | None = None) -> None:
        """Win, resign on the way or, if it `may_stop`, just stop."""
        assert room.state.deal is not None
        commands = []
        for command in line_for(room.state.deal) if room.seat.seq == 0 else []:
            is_repeated = command != "finish" and self._random.random() < 0.05
            commands += [command, "undo", command] if is_repeated else [command]
        ending = self._random.choice(("win", "win", "resign", "stop" if may_stop else "win"))
        if ending != "win":
            del commands[self._random.randint(0, len(commands) // 2) :]
        for command in commands:
            await asyncio.sleep(self._random.uniform(0, 2 * (pause or self._pause)))
            if self._closing.is_set() or not await self._command(room, command):
                break
        if ending != "stop":
            await self._command(room, "resign")

    async def _command(self, room: Room, command: str) -> bool:
        """Return False where the game has ended first."""
        if _has_ended(room):
            return False
        try:
            await self._ledger.play(room, command)
        except RequestError as error:
            if error.code not in DEADLINE_REFUSALS or not _has_ended(room):
                raise
            return False
        return True

    @asynccontextmanager
    async def _client(self, side: int, token: str | None = None) -> AsyncIterator[Client]:
        listen = self._ledger.listener()
        client = Client(self._urls[side], token=token, patience=PATIENCE, on_message=listen)
        async with AsyncExitStack() as stack:
            while client.player is None:
                try:
                    await stack.enter_async_context(client)
                except RequestError as error:
                    if error.code != "unavailable":
                        raise
                    await asyncio.sleep(0.5)
            self._ledger.tokens[client.player.id] = client.token or ""
            self._ledger.clients += 1
            try:
                yield client
            finally:
                self._ledger.clients -= 1


def _has_ended(room: Room) -> bool:
    return room.seat.tally is not None and room.seat.tally.status != "playing"
