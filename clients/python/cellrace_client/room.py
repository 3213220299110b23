"""A room that a client follows: its state as last told, and what a seat can do in it."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable

from msgspec import UNSET

from cellrace_client.channel import Channel
from cellrace_client.followed import Followed
from cellrace_client.steps import apply_steps
from cellrace_protocol import messages, requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Seat, Tally


class Room(Followed[messages.Room]):
    """Get one from `Client.create`, `join`, `watch` or `match`, or from `Event.games`.

    `state` is the server's `room` message, kept up to date with every move since.
    """

    def __init__(
        self,
        state: messages.Room,
        server: str,
        channel: Channel,
        enter: Callable[[requests.Request], Awaitable["Room"]],
        forget: Callable[[str], None],
    ) -> None:
        super().__init__(state)
        self.id = state.room
        self.link = f"{server}/room/{state.room}"
        self._channel = channel
        self._enter = enter
        self._forget = forget
        self._playing = asyncio.Lock()
        self._is_analysed = False
        self._analyses: dict[int, messages.Analysis] = {}

    @property
    def seat(self) -> Seat:
        """Your own seat."""
        if self.state.you is None:
            raise RequestError("not_seated", "you have no seat in this room")
        return self.state.seats[self.state.you]

    def analysis(self, seat: int) -> messages.Analysis | None:
        """The solver's view of a seat's present position, once it has come."""
        last = self._analyses.get(seat)
        return last if last and last.seq == self.state.seats[seat].seq else None

    async def started(self) -> None:
        """Wait until the cards are dealt."""
        await self.until(lambda state: state.phase in ("playing", "ended"))

    async def decided(self) -> None:
        """Wait until the places are final, or an event's round has taken your game's result.

        Unlike `ended`, this does not wait for the game of a player who has gone.
        """
        await self.until(
            lambda state: (
                state.phase == "ended" or state.decided or any(seat.counted for seat in state.seats)
            )
        )

    async def ready(self) -> None:
        await self._channel.ask(requests.Ready(self.id))

    async def play(self, move: str) -> Tally:
        """Play a command, and return once it is stored. A refusal raises `RequestError`."""
        async with self._playing:
            seq, line = self.seat.seq + 1, None if self.seat.line is UNSET else self.seat.line
            try:
                await self._channel.ask(requests.Play(self.id, seq, move, line))
            except RequestError as error:
                if error.code == "out_of_order":
                    await self._channel.ask(requests.Join(self.id))
                if error.code != "duplicate":
                    raise
            if self.seat.seq < seq:
                await self._channel.ask(requests.Join(self.id))
            assert self.seat.tally is not None
            return self.seat.tally

    async def hint(self) -> messages.Hint:
        hint = await self._channel.ask(requests.Hint(self.id))
        assert isinstance(hint, messages.Hint)
        return hint

    async def rematch(self) -> "Room":
        """The next room of the series, with you seated and not yet ready."""
        return await self._enter(requests.Rematch(self.id))

    async def leave(self) -> None:
        """Stop following. A connection may follow 16 rooms."""
        self._forget(self.id)
        await self._channel.send(requests.Leave(self.id))

    def _take(
        self, message: messages.Room | messages.Played | messages.Progress | messages.Analysis
    ) -> None:
        state = self.state
        if isinstance(message, messages.Room):
            self.state = message
        elif isinstance(message, messages.Analysis):
            self._analyses[message.seat] = message
        elif message.v == state.v + 1:
            seat = state.seats[message.seat]
            state.v, seat.tally, seat.seq = message.v, message.tally, seat.seq + 1
            if isinstance(message, messages.Played) and seat.board is not None:
                apply_steps(seat.board, message.steps)
            if isinstance(message, messages.Played) and seat.line is not UNSET:
                seat.line = zlib.crc32(f"{message.move} ".encode(), seat.line)
        self._wake()
