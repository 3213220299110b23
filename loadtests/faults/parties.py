"""Real clients that hold events: live, open, at a set time, and on today's deal."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

from cellrace_client import Client, Event
from cellrace_protocol.errors import RequestError
from cellrace_store.clock import Clock
from loadtests.faults.players import Players

ROUNDS = 2
TIME_LIMIT = 6
PAUSE = 3
# A winning line has about 60 commands, so some games are won in time and some are not.
LONGEST_MOVE_PAUSE = 0.12
# What a jump of the clocks may rightly bring about.
LATE_REASONS = ("start_past", "end_before_start")


class Party(Players):
    """A host and guests on both gateways, who hold one event after another."""

    async def run(self, number: int, clock: Clock) -> None:
        while not self._closing.is_set():
            try:
                async with AsyncExitStack() as stack:
                    people = [
                        await stack.enter_async_context(self._client(n % 2)) for n in range(4)
                    ]
                    await self._hold(number, clock, *people)
            except* RequestError as errors:
                self._ledger.accuse("refusal", f"an event: {errors.exceptions[0]!r}")
                await asyncio.sleep(1)

    async def _hold(
        self, number: int, clock: Clock, host: Client, guest: Client, late: Client, fickle: Client
    ) -> None:
        event = await self._create(host, number, clock)
        async with self._client(0, guest.token) as tab, asyncio.TaskGroup() as tasks:
            tasks.create_task(self._come_late(late, event.id))
            tasks.create_task(self._ask_too(tab, await self._enter(guest, event.id), tasks))
            tasks.create_task(self._play_through(await self._enter(host, event.id)))
            if self._random.random() < 0.7:
                await self._enter_and_withdraw(fickle, event.id)
            else:
                tasks.create_task(self._desert(await self._enter(fickle, event.id)))
            if event.state.starts_at is None:
                await event.start()
            with self._ledger.attend(event):
                await event.ended()

    async def _create(self, host: Client, number: int, clock: Clock) -> Event:
        while True:
            terms: list[dict[str, object]] = [
                {},
                {"pace": "open", "ends_at": clock.now() + 1000 * (ROUNDS * TIME_LIMIT - 2)},
                {"deals": "daily"},
                {"starts_at": clock.now() + 1000},
            ]
            usual = {"pace": "live", "deals": ROUNDS, "time_limit": TIME_LIMIT, "pause": PAUSE}
            usual["rank_by"] = self._random.choice(("time", "score"))
            try:
                return await host.create_event("Under faults", **usual | terms[number % len(terms)])
            except RequestError as error:
                if error.code != "unavailable" and error.reason not in LATE_REASONS:
                    raise
            await asyncio.sleep(0.5)

    async def _enter(self, player: Client, event_id: str) -> Event:
        event = await player.follow(event_id)
        assert player.player is not None
        with _unless("event_over"):
            await event.enter()
            self._ledger.events[event_id].entered.add(player.player.id)
        return event

    async def _enter_and_withdraw(self, player: Client, event_id: str) -> None:
        """With no second try: an entry that got no answer could still arrive after all."""
        assert player.player is not None
        with _unless("unavailable", "event_over"):
            for method in "POST", "DELETE":
                await player.http(method, f"/api/events/{event_id}/entry")
            self._ledger.events[event_id].withdrawn.add(player.player.id)

    async def _come_late(self, player: Client, event_id: str) -> None:
        await asyncio.sleep(self._random.uniform(0, PAUSE + TIME_LIMIT / 2))
        await self._play_through(await self._enter(player, event_id))

    async def _play_through(self, event: Event) -> None:
        if event.state.entered:
            pause = min(self._pause, self._random.uniform(0, LONGEST_MOVE_PAUSE))
            with _unless("daily_deal"):
                async for room in event.games():
                    with self._ledger.follow(room):
                        await self._play(room, pause=pause)

    async def _ask_too(self, tab: Client, event: Event, tasks: asyncio.TaskGroup) -> None:
        """A player's second tab, on the other gateway, asks for each game at the same moment."""
        other = await tab.follow(event.id)
        tasks.create_task(self._play_through(event))
        if other.state.entered:
            with _unless("daily_deal"):
                async for _ in other.games():
                    pass

    async def _desert(self, event: Event) -> None:
        """Take the first game and go away, so that only the round's end can end it."""
        if event.state.entered:
            with _unless("daily_deal"), suppress(StopAsyncIteration):
                room = await anext(event.games())
                self._ledger.deserted.add(room.id)
                await room.leave()


@contextmanager
def _unless(*codes: str) -> Iterator[None]:
    try:
        yield
    except RequestError as error:
        if error.code not in codes:
            raise
