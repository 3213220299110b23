"""A crowd behind one address, with every limit at its default."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack
from time import perf_counter
from typing import Any

from cellrace_client import Client, Event, RequestError
from cellrace_protocol import messages, requests
from loadtests.bench.figures import Figure
from loadtests.support.lines import winning_line
from loadtests.support.stack import cellrace

ARRIVAL_SECONDS = 10
PATIENCE_SECONDS = 600


class Pupil(Client):
    """Asks for what the pages ask for, and counts each refusal, even one that a resend hides."""

    def __init__(self, url: str, refusals: Counter[str]) -> None:
        super().__init__(url, on_message=self._see)
        self.rooms: list[str] = []
        self._refusals = refusals
        self._tracked: dict[str, Any] = {}

    async def http(self, method: str, path: str, body: object = None) -> Any:
        try:
            return await super().http(method, path, body)
        except RequestError as error:
            self._refusals[str(error)] += 1
            raise

    async def play(self, event: Event, think: float) -> None:
        async for room in event.games():
            assert room.state.deal is not None
            for command in winning_line(room.state.deal):
                await asyncio.sleep(random.uniform(0, 2 * think))
                await room.play(command)
            self.rooms.append(room.id)
        await event.ended()

    async def track(self, path: str) -> Any:
        self._tracked[path] = await self.http("GET", path)
        await self._channel.ask(requests.Track(path))
        return self._tracked[path]

    async def review(self) -> float:
        """Ask for the last game's review and par, and return the seconds until both show."""
        began, room = perf_counter(), f"/api/rooms/{self.rooms[-1]}"
        review, par = f"{room}/seats/0/review", f"{room}/par"
        await self.http("GET", room)
        for path in review, par:
            await self.track(path)
        while not self._tracked[review].get("positions") or not self._tracked[par].get("verdict"):
            await asyncio.sleep(0.25)
        return perf_counter() - began

    def _see(self, message: messages.Message) -> None:
        if isinstance(message, messages.Tracked):
            self._tracked[message.path] = message.body
            if message.status != 200:
                self._refusals[f"tracked: {message.body}"] += 1
        # These only tell an entrant to wait, or that there is no more to play.
        elif isinstance(message, messages.Error | messages.Refused) and (
            message.code not in ("not_started", "round_played", "event_over", "duplicate")
        ):
            self._refusals[f"{message.code}: {message.message}"] += 1


async def school(*, people: int = 300, rounds: int = 3, think: float = 0.5) -> list[Figure]:
    """People at one address sign up, play an event, look at its results and ask for reviews."""
    refusals: Counter[str] = Counter()
    with cellrace(rate_limits="on") as stack:
        async with asyncio.timeout(PATIENCE_SECONDS), AsyncExitStack() as clients:
            teacher = await clients.enter_async_context(Pupil(stack.url, refusals))
            event = await teacher.create_event("Class", pace="live", deals=rounds, pause=5)
            standings = f"/api/events/{event.id}/standings?offset=0&limit=50"

            async def arrive(within: float) -> tuple[Pupil, Event]:
                await asyncio.sleep(random.uniform(0, within))
                pupil = await clients.enter_async_context(Pupil(stack.url, refusals))
                await pupil.http("PATCH", "/api/me", {"name": "Pupil"})
                for path in "/api/me", f"/api/events/{event.id}":
                    await pupil.http("GET", path)
                return pupil, await pupil.follow(event.id)

            async def attend() -> Pupil:
                pupil, own = await arrive(ARRIVAL_SECONDS)
                await own.enter()
                if own.state.entrants == people:
                    await event.start()
                await pupil.play(own, think)
                games = (await pupil.track(standings))["you"]["games"]
                if [game["tally"]["status"] for game in games] != ["won"] * rounds:
                    raise RuntimeError(f"a pupil who won every round was shown {games}")
                return pupil

            try:
                pupils = await asyncio.gather(*(attend() for _ in range(people)))
                began, before = perf_counter(), stack.cpu_seconds()
                reviewing = asyncio.gather(*(pupil.review() for pupil in pupils))
                latecomer, _ = await arrive(0)
                await latecomer.track(standings)
                await latecomer.create(deal="daily")
                waits = sorted(await reviewing)
                cpu = stack.cpu_seconds()["gateway"] - before["gateway"]
                cores = cpu / (perf_counter() - began)
            finally:
                for refusal, count in refusals.items():
                    print(f"{count} × {refusal}")
    return [
        Figure("games won and shown in the standings", sum(len(each.rooms) for each in pupils)),
        Figure("refusals", refusals.total(), most=0),
        Figure("until a review and its par show: median", waits[len(waits) // 2], "s"),
        Figure("the same: last", waits[-1], "s"),
        Figure("cores: the gateway, meanwhile", cores),
    ]
