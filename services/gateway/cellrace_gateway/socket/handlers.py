"""Hands each request, but a followed room's `play` and `ping`, to the file of its family."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import HTTPConnection
from starlette.types import Scope

from cellrace_gateway.access.links import is_own_origin
from cellrace_gateway.access.sign_in import colleague_of
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket import duel_requests, event_requests, new_rooms, room_requests
from cellrace_gateway.socket.quick_match import QuickMatchSearch
from cellrace_gateway.socket.tracking import Tracking
from cellrace_protocol import messages, requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player

_HANDLERS: dict[type, Callable[[Gateway, Client, Any], Awaitable[None]]] = {
    requests.Create: new_rooms.create,
    requests.Rematch: new_rooms.rematch,
    requests.Join: room_requests.join,
    requests.Watch: room_requests.watch,
    requests.Leave: room_requests.leave,
    requests.Ready: room_requests.ready,
    requests.StartRace: room_requests.start,
    requests.Remove: room_requests.remove,
    requests.Play: room_requests.play_unfollowed,
    requests.Hint: room_requests.hint,
    requests.React: room_requests.react,
    requests.Follow: event_requests.follow,
    requests.Unfollow: event_requests.unfollow,
    requests.Next: event_requests.next_game,
    requests.Duel: duel_requests.give_game,
}


class Handlers:
    __slots__ = ("_client", "_gateway", "_scope", "_search", "_tracking", "is_welcome")

    def __init__(self, gateway: Gateway, client: Client, scope: Scope) -> None:
        self.is_welcome = False
        self._search = QuickMatchSearch(gateway, client)
        self._tracking = Tracking(gateway, client, scope)
        self._gateway = gateway
        self._client = client
        self._scope = scope

    async def handle(self, request: requests.Request) -> None:
        match request:
            case requests.Hello():
                await self._hello(request)
            case requests.Match():
                await self._search.match(request)
            case requests.Unmatch():
                await self._search.unmatch(request)
            case requests.Track():
                await self._tracking.track(request)
            case requests.Untrack():
                self._tracking.untrack(request.path)
            case _:
                await _HANDLERS[type(request)](self._gateway, self._client, request)

    def close(self) -> None:
        self._search.withdraw()
        self._tracking.close()
        self._gateway.connected.remove(self._client)

    async def _hello(self, request: requests.Hello) -> None:
        client = self._client
        if client.person is not None and request.token != client.token:
            raise RequestError("bad_message", "this connection has said hello as a player already")
        player, handshake = None, HTTPConnection(self._scope)
        colleague = colleague_of(handshake)
        # A browser signs in any site's socket, but only our own pages can get a token.
        if colleague and request.token is None and not is_own_origin(handshake, self._gateway.site):
            raise RequestError("unauthorized", "another site's page may not watch this private one")
        if request.token is not None:
            client.person = await self._gateway.identify(request.token, colleague)
            client.token, player = request.token, Player(client.person.id, client.person.name)
            self._gateway.connected.add(client, player.id)
        if "Origin" in handshake.headers:
            self._gateway.handshakes.note(was_dropped=False)
        client.wants_presence, self.is_welcome = request.presence, True
        client.send(messages.Welcome(player, self._gateway.store.clock.now(), ref=request.ref))
        await self._tracking.ask_as_player()
