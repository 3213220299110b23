"""A player's or a spectator's connection to a server."""

import asyncio
import secrets
import ssl
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, Self

import httpx
import msgspec

from cellrace_client.channel import RETRY_PAUSE, Channel, error_of
from cellrace_client.event import Event
from cellrace_client.room import Room
from cellrace_client.sign_in import proxy_error, split_password
from cellrace_protocol import messages, requests
from cellrace_protocol.bodies.duels import Duel, Duels
from cellrace_protocol.bodies.events import NewEvent
from cellrace_protocol.bodies.seeks import Seek, Seeks
from cellrace_protocol.errors import RequestError
from cellrace_protocol.headers import TOKEN_HEADER
from cellrace_protocol.messages import Message
from cellrace_protocol.shapes import Mode, Player

_FOREIGN_ANSWER = (ValueError, TypeError, KeyError, AttributeError)


class Client:
    """Use it as `async with Client(url) as client`.

    With no `token` it makes a new player, unless it is `anonymous`, which may only watch. A request
    is sent again for up to `patience` seconds. `on_message` is called with each message received.

    For a private site, put a name and password in the URL, or give the `headers` that it wants.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        name: str | None = None,
        bot: bool = False,
        anonymous: bool = False,
        patience: float = 30.0,
        on_message: Callable[[Message], None] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        url, password = split_password(url)
        self._headers = {**password, **(headers or {})}
        if not url.startswith(("http://", "https://")):
            raise RequestError(
                "bad_message", f"a server's URL starts with http:// or https://: {url}"
            )
        self.url = url.rstrip("/")
        self.token = token
        self.player: Player | None = None
        self._new_player = None if token or anonymous else {"name": name, "bot": bot}
        self._patience = patience
        self._on_message = on_message
        self._rooms: dict[str, Room] = {}
        self._events: dict[str, Event] = {}
        self._match: tuple[requests.Match, asyncio.Future[Room]] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._http = httpx.AsyncClient(verify=_tls(), timeout=self._patience)
        try:
            if self._new_player is not None and self.token is None:
                self.token = (await self.http("POST", "/api/players", self._new_player))["token"]
            socket_url = f"ws{self.url.removeprefix('http')}/ws"
            self._channel = Channel(
                socket_url, self.token, self._patience, self._take, self._resume, self._headers
            )
            running = self._spawn(self._channel.run())
            awaited: list[asyncio.Future[Any]] = [running, self._channel.welcome]
            await asyncio.wait(awaited, timeout=self._patience, return_when=asyncio.FIRST_COMPLETED)
            if running.done():
                running.result()
            if not self._channel.welcome.done():
                raise RequestError("unavailable", f"cannot connect to {socket_url}")
        except BaseException:
            await self.__aexit__()
            raise
        self.player = self._channel.welcome.result().player
        return self

    async def __aexit__(self, *exception: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._http.aclose()

    async def create(self, mode: Mode = "solo", **options: Any) -> Room:
        """Make a room and sit down. The options are the fields of the `create` request."""
        try:
            fields = {"t": "create", "mode": mode, "key": secrets.token_hex(12), **options}
            request = msgspec.convert(fields, requests.Create)
        except msgspec.ValidationError as error:
            raise RequestError("bad_message", str(error)) from None
        if unknown := options.keys() - set(request.__struct_fields__):
            raise RequestError("bad_message", f"`create` has no option {min(unknown)!r}")
        return await self._enter(request)

    async def join(self, room: str) -> Room:
        return await self._enter(requests.Join(room))

    async def watch(self, room: str, *, reveal: bool = False, analysis: bool = False) -> Room:
        """Follow a room. With `analysis`, `Room.analysis` has the solver's view of each board."""
        followed = await self._enter(requests.Watch(room, reveal, analysis))
        followed._is_analysed = analysis
        return followed

    async def seeks(self) -> list[Seek]:
        """The people who wait for a quick match now."""
        return msgspec.convert(await self._insist("GET", "/api/seeks"), Seeks).seeks

    async def match(
        self, deal: Literal["daily"] | None = None, *, rival: str | None = None
    ) -> Room:
        """Wait for a quick match, and return its lobby. Cancelling it withdraws.

        With a player's id as `rival`, only that player will do. This is how a seek is accepted.
        """
        paired: asyncio.Future[Room] = asyncio.Future()
        self._match = (requests.Match(deal, rival), paired)
        try:
            await self._channel.ask(self._match[0])
            return await paired
        except asyncio.CancelledError:
            await self._channel.send(requests.Unmatch())
            raise
        finally:
            self._match = None

    async def new_duel(self, rival: str | None = None) -> Duel:
        """Challenge the player with this id, or with none, take or make an open duel."""
        body = {"rival": rival, "key": secrets.token_hex(12)}
        return msgspec.convert(await self._insist("POST", "/api/duels", body), Duel)

    async def duel(self, duel: str) -> Room:
        """Your game in a duel. It is dealt after a countdown, and counts from then on."""
        return await self._enter(requests.Duel(duel))

    async def duels(self, offset: int = 0, limit: int = 50) -> list[Duel]:
        """Your duels, those that wait for you first."""
        page = await self._insist("GET", f"/api/duels?offset={offset}&limit={limit}")
        return msgspec.convert(page, Duels).duels

    async def decline(self, duel: str) -> None:
        """Decline or withdraw a duel in which your cards are not dealt."""
        await self._insist("DELETE", f"/api/duels/{duel}")

    async def create_event(self, title: str, **options: Any) -> Event:
        """Make an event and follow it. The options are the fields of `POST /api/events`."""
        if unknown := options.keys() - set(NewEvent.__struct_fields__):
            raise RequestError("bad_message", f"an event has no option {min(unknown)!r}")
        made = await self.http("POST", "/api/events", {"title": title, **options})
        return await self.follow(made["event"])

    async def follow(self, event: str) -> Event:
        state = await self._channel.ask(requests.Follow(event))
        assert isinstance(state, messages.Event)
        return self._events[state.event]

    async def http(self, method: str, path: str, body: object = None) -> Any:
        """Call an HTTP route as this player, and return its JSON."""
        headers = dict(self._headers)
        if self.token:
            # A proxy that signs people in may read `Authorization` itself.
            bearer = {"Authorization": f"Bearer {self.token}"}
            headers |= {TOKEN_HEADER: self.token} if headers else bearer
        try:
            response = await self._http.request(method, self.url + path, json=body, headers=headers)
            is_ours = response.content.startswith(b'{"code":')
            if not is_ours and (refusal := proxy_error(response.status_code, response.headers)):
                raise refusal
            answer: Any = response.json() if response.content else None
            if response.is_error:
                details = answer.get("reason"), answer.get("values")
                raise RequestError(answer["code"], answer["message"], *details)
        except (httpx.HTTPError, httpx.InvalidURL, *_FOREIGN_ANSWER) as error:
            cause = f"no cellrace server answers at {self.url}: {error or type(error).__name__}"
            raise RequestError("unavailable", cause) from None
        return answer

    async def _insist(self, method: str, path: str, body: object = None) -> Any:
        """Call a route that it is harmless to repeat, until it is available or patience ends."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                return await self.http(method, path, body)
            except RequestError as error:
                if error.code != "unavailable" or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(RETRY_PAUSE)

    async def _enter(self, request: requests.Request) -> Room:
        state = await self._channel.ask(request)
        assert isinstance(state, messages.Room)
        return self._rooms[state.room]

    def _take(self, message: Message) -> None:
        if self._on_message is not None:
            self._on_message(message)
        is_unasked = message.ref is msgspec.UNSET
        paired = self._match[1] if self._match and not self._match[1].done() else None
        if isinstance(message, messages.Room) and message.room not in self._rooms:
            is_pairing = (
                is_unasked and paired and message.you is not None and message.purpose == "match"
            )
            if not is_unasked or (is_pairing and message.phase == "lobby"):
                room = Room(message, self.url, self._channel, self._enter, self._forget)
                self._rooms[room.id] = room
                if is_unasked and paired:
                    paired.set_result(room)
        elif isinstance(
            message, messages.Room | messages.Played | messages.Progress | messages.Analysis
        ):
            if message.room in self._rooms:
                self._rooms[message.room]._take(message)
        elif isinstance(message, messages.Event):
            if message.event in self._events:
                self._events[message.event]._take(message)
            elif not is_unasked:
                self._events[message.event] = Event(message, self)
        elif isinstance(message, messages.Renamed):
            self.player = message.player
        elif isinstance(message, messages.Error) and is_unasked:
            about = message.values or {}
            event = self._events.pop(str(about.get("event")), None)
            if gone := event or self._rooms.pop(str(about.get("room")), None):
                gone._fail(error_of(message))
            elif paired:
                paired.set_exception(error_of(message))

    def _forget(self, room: str) -> None:
        self._rooms.pop(room, None)

    def _resume(self) -> None:
        for room in self._rooms.values():
            # For a player with a seat, `watch` is `join`, except that it never takes one.
            request = requests.Watch(room.id, analysis=room._is_analysed)
            self._spawn(self._follow_again(room, request))
        for event in self._events.values():
            self._spawn(self._follow_again(event, requests.Follow(event.id)))
        if self._match is not None:
            self._spawn(self._match_again())

    async def _follow_again(self, followed: Room | Event, request: requests.Request) -> None:
        while followed in self._followed():
            try:
                await self._channel.ask(request)
                return
            except RequestError as error:
                if error.code not in ("unavailable", "rate_limited"):
                    followed._fail(error)
                    return
            await asyncio.sleep(RETRY_PAUSE)

    async def _match_again(self) -> None:
        if self._match is not None:
            request, paired = self._match
            try:
                await self._channel.ask(request)
            except RequestError as error:
                with suppress(asyncio.InvalidStateError):
                    paired.set_exception(error)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._end_task)
        return task

    def _end_task(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            failure = error if isinstance(error, RequestError) else None
            failure = failure or RequestError("unavailable", f"the client failed: {error!r}")
            for followed in self._followed():
                followed._fail(failure)
            if self._match is not None and not self._match[1].done():
                self._match[1].set_exception(failure)

    def _followed(self) -> list[Room | Event]:
        return [*self._rooms.values(), *self._events.values()]


@cache
def _tls() -> ssl.SSLContext:
    """Loading the certificates takes long enough to matter to a program with many clients."""
    return ssl.create_default_context()
