"""Real clients that play solo games, races, quick matches, duels and daily attempts."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from cellrace_client import Client, Room
from cellrace_protocol.errors import RequestError
from loadtests.faults.players import Players, line_for

LOBBY_SECONDS = 6.0
# What a slow lobby or the day's rules may rightly answer.
LOBBY_REFUSALS = ("not_seated", "room_full", "attempt_running", "daily_deal")
# What a jump of the clocks, or a table that only ever goes first, may rightly bring about.
DUEL_REFUSALS = ("duel_over", "not_seated", "too_many_duels")


class Table(Players):
    """Two players on different gateways, who keep one game going."""

    async def run(self, number: int) -> None:
        games: list[Callable[[Client, Client], Awaitable[None]]]
        games = [self._solo, self._race, self._daily, self._match, self._match, self._desert]
        games += [self._duel, self._daily, self._race, self._solo, self._duel]
        game = games[number % len(games)]
        while not self._closing.is_set():
            async with self._client(0) as first, self._client(1) as second:
                for _ in range(self._random.randint(1, 20)):
                    try:
                        await game(first, second)
                    except* RequestError as errors:
                        self._ledger.accuse("refusal", f"{game.__name__}: {errors.exceptions[0]}")
                        await asyncio.sleep(1)
                    game = self._random.choice(games)
                    if self._closing.is_set():
                        return

    async def leave_attempt(self) -> None:
        """Begin a daily attempt and go away, so that only the close of its day can end it."""
        async with self._client(0) as client:
            room = await client.create(deal="daily")
            with suppress(RequestError):
                await self._ledger.play(room, line_for(room.state.deal or 1)[0])
            self._ledger.deserted.add(room.id)

    async def visit(self) -> None:
        """A new player claims today's attempt, and gives it up."""
        async with self._client(0) as client:
            room = await client.create(deal="daily")
            if room.state.deal is None:
                self._ledger.accuse("refusal", f"`create` gave {room.id} with no cards")
            else:
                await self._command(room, "resign")

    async def _solo(self, player: Client, spectator: Client) -> None:
        own = await player.create()
        watched = await spectator.watch(own.id)
        async with self._following(own, watched):
            await self._play(own, may_stop=True)
            await watched.until(lambda state: state.seats[0].seq >= own.seat.seq)

    async def _daily(self, player: Client, spectator: Client) -> None:
        """Two tabs ask for the daily at once."""
        async with self._client(1, player.token) as tab:
            own, other = await asyncio.gather(player.create(deal="daily"), tab.create(deal="daily"))
            watched = await spectator.watch(own.id)
            async with self._following(own, other, watched), asyncio.TaskGroup() as tasks:
                tasks.create_task(self._play(own))
                if other.id != own.id:
                    tasks.create_task(self._command(other, "resign"))
                for room in (other, watched):
                    tasks.create_task(room.ended())

    async def _race(self, host: Client, guest: Client) -> None:
        time_limit = self._random.choice((5, 10, 20, 900))
        deal = self._random.choice((None, None, "daily"))
        rooms = await self._lobby(host, guest, time_limit=time_limit, deal=deal, listed=True)
        async with asyncio.TaskGroup() as tasks:
            for room in rooms:
                tasks.create_task(self._race_in(room, may_stop=time_limit == 5))

    async def _desert(self, host: Client, guest: Client) -> None:
        """Both leave in the countdown, which must end, like the race, with nobody there."""
        for room in await self._lobby(host, guest, time_limit=5):
            self._ledger.deserted.add(room.id)
            await room.leave()

    async def _match(self, *players: Client) -> None:
        async def seek(player: Client) -> None:
            try:
                async with asyncio.timeout(LOBBY_SECONDS):
                    room = await player.match()
            except TimeoutError:
                return
            await self._unless_refused(room.ready())
            await self._race_in(room)

        async with asyncio.TaskGroup() as tasks:
            for player in players:
                tasks.create_task(seek(player))

    async def _duel(self, first: Client, second: Client) -> None:
        """Both play an open duel or one between them, at once or in turn."""
        assert second.player is not None
        named = await first.new_duel(second.player.id) if self._random.random() < 0.3 else None
        is_in_turn = self._random.random() < 0.7
        async with asyncio.TaskGroup() as tasks:
            for player in (first, second):
                playing = tasks.create_task(self._duel_game(player, named.duel if named else None))
                if is_in_turn:
                    await playing

    async def _duel_game(self, player: Client, duel: str | None) -> None:
        """Two tabs ask for the game at once."""
        async with self._client(1, player.token) as tab:
            try:
                duel = duel or (await player.new_duel()).duel
                own, other = await asyncio.gather(player.duel(duel), tab.duel(duel))
            except RequestError as error:
                if error.code not in DUEL_REFUSALS:
                    raise
                return
            if own.id != other.id:
                self._ledger.accuse("duel", f"{duel} gave one player {own.id} and {other.id}")
            async with self._following(own, other):
                await own.started()
                if own.state.deal is not None:
                    await self._play(own)

    async def _lobby(self, host: Client, guest: Client, **options: object) -> list[Room]:
        rooms: list[Room] = []

        async def gather() -> None:
            rooms.append(await host.create("race", **options))
            rooms.append(await guest.join(rooms[0].id))
            for room in rooms:
                await room.ready()

        await self._unless_refused(gather())
        return rooms

    async def _race_in(self, room: Room, may_stop: bool = False) -> None:
        async with self._following(room):
            try:
                # A countdown that is called off leads back to the lobby.
                while not await _within(LOBBY_SECONDS, room.started()):
                    if room.state.phase == "lobby":
                        return
                if room.state.you is None:
                    return
                await self._play(room, may_stop)
                # A stranger may have given the lobby up a moment before the countdown began.
                while not room.state.decided and not self._closing.is_set():
                    await _within(1, room.until(lambda state: state.decided))
            finally:
                self._ledger.deserted.add(room.id)

    async def _unless_refused(self, step: Awaitable[None]) -> None:
        try:
            await step
        except RequestError as error:
            if error.code not in LOBBY_REFUSALS:
                raise

    @asynccontextmanager
    async def _following(self, *rooms: Room) -> AsyncIterator[None]:
        try:
            with self._ledger.follow(*rooms):
                yield
        finally:
            for room in rooms:
                await room.leave()


async def _within(seconds: float, wait: Awaitable[None]) -> bool:
    try:
        await asyncio.wait_for(wait, seconds)
    except TimeoutError:
        return False
    return True
