"""An event that a client follows, and an entrant's way through its rounds."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import msgspec

from cellrace_client.followed import Followed
from cellrace_client.room import Room
from cellrace_protocol import messages, requests
from cellrace_protocol.bodies.events import StandingsEntry, StandingsPage
from cellrace_protocol.errors import RequestError

if TYPE_CHECKING:
    from cellrace_client.client import Client

PAGE = 200


class Event(Followed[messages.Event]):
    """Get one from `Client.create_event` or `follow`. `state` is the last `event` message."""

    def __init__(self, state: messages.Event, client: "Client") -> None:
        super().__init__(state)
        self.id = state.event
        self.link = f"{client.url}/event/{state.event}"
        self._path = f"/api/events/{state.event}"
        self._client = client

    async def enter(self) -> None:
        await self._change("entry")

    async def start(self) -> None:
        """Start it, as its host."""
        await self._change("start")

    async def games(self) -> AsyncIterator[Room]:
        """Each of your games, once its cards are dealt. The next comes when that one is decided."""
        last = None
        while (room := await self._next_game()) is not None:
            await room.started()
            if room.id != last and room.state.phase == "playing":
                last = room.id
                yield room
                if self.state.daily:
                    # Its one round ends with no end to the game, which is the day's attempt.
                    return
            if room in self._client._followed():
                await room.decided()
                await room.leave()

    async def standings(self) -> list[StandingsEntry]:
        """All of them, best first. They are final once the event has ended."""
        entries: list[StandingsEntry] = []
        while True:
            path = f"{self._path}/standings?offset={len(entries)}&limit={PAGE}"
            page = msgspec.convert(await self._client._insist("GET", path), StandingsPage)
            entries += page.entries
            if len(page.entries) < PAGE:
                return entries

    async def unfollow(self) -> None:
        """Your entry stays. A connection may follow four events."""
        self._client._events.pop(self.id, None)
        await self._client._channel.send(requests.Unfollow(self.id))

    async def _change(self, what: str) -> None:
        await self._client._insist("POST", f"{self._path}/{what}")
        # The route's own answer could overtake a later `event` on the socket.
        await self._client.follow(self.id)

    async def _next_game(self) -> Room | None:
        while True:
            asked_in = _stage(self.state)
            try:
                return await self._client._enter(requests.Next(self.id))
            except RequestError as error:
                if error.code == "event_over":
                    return None
                if error.code not in ("not_started", "round_played"):
                    raise
            await self._leave_stage(asked_in)

    async def _leave_stage(self, stage: object) -> None:
        await self.until(lambda state: _stage(state) != stage)

    def _take(self, message: messages.Event) -> None:
        self.state = message
        self._wake()


def _stage(state: messages.Event) -> object:
    """While this stays the same, so does a refusal of `next`."""
    return state.phase, state.round, state.entered
