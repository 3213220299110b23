"""Lean players who come back after a lost connection as the real clients do."""

import asyncio
import math
import random
from collections import Counter
from itertools import count

from cellrace_client import channel
from cellrace_protocol.limits import ANSWER_SECONDS, RESEND_SECONDS
from loadtests.bench.player import ErrorAnswer, Ledger, Player


class Returning(Player):
    """Has the pauses, timeouts and requests of `cellrace_client`."""

    request = "watch"
    connect_seconds = 10.0
    answer_seconds = ANSWER_SECONDS + RESEND_SECONDS

    def __init__(self, url: str, ledger: Ledger) -> None:
        super().__init__(url, ledger)
        self.setbacks: Counter[str] = Counter()
        self._lost = asyncio.Event()

    def lose(self) -> None:
        self._lost.set()
        self.fail_requests(ConnectionResetError())

    def pause_to_connect(self, failures: int) -> float:
        pause = min(channel.FIRST_PAUSE * channel.PAUSE_GROWTH**failures, channel.LONGEST_PAUSE)
        return pause * random.uniform(0.5, 1.5)

    def pause_to_ask(self, failures: int) -> float:
        return channel.RETRY_PAUSE

    async def come_back(self) -> None:
        """Wait for the connection to be lost, and return once the room is followed again."""
        await self._lost.wait()
        for failures in count():
            self.socket.close()
            await asyncio.sleep(self.pause_to_connect(failures))
            try:
                async with asyncio.timeout(self.connect_seconds):
                    await self.connect()
                await self._follow_again()
                return
            except ConnectionRefusedError:
                pass  # Nothing listens while a gateway that has its own port is away.
            except (OSError, ErrorAnswer) as error:
                self._note(error)

    async def _follow_again(self) -> None:
        for failures in count():
            try:
                async with asyncio.timeout(self.answer_seconds):
                    await self.ask(t=self.request, room=self.room.room)
                return
            except (TimeoutError, ErrorAnswer) as error:
                self._note(error)
            await asyncio.sleep(self.pause_to_ask(failures))

    def _note(self, error: Exception) -> None:
        self.setbacks[str(error) or type(error).__name__] += 1


class ReturningPage(Returning):
    """Has those of the web client: `net/socket.js`, `room/feed.js` and `backOff`."""

    request = "join"
    connect_seconds = answer_seconds = 8.0

    def pause_to_connect(self, failures: int) -> float:
        return _back_off(failures / 2)

    def pause_to_ask(self, failures: int) -> float:
        return _back_off(failures)


def _back_off(failures: float) -> float:
    return min(4, 0.25 * math.pow(2, failures)) * random.uniform(0.5, 1)
