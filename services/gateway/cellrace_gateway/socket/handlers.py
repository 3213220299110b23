"""What each WebSocket request other than `play` and `ping` does."""

import time

from cellrace_gateway.access import addresses
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket import room_requests
from cellrace_gateway.socket.quick_match import Seeking
from cellrace_protocol import messages, requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.schema import commands
from cellrace_store.schema.updates import Failed, Hinted, Reacted, Reply

REACTION_SECONDS = 1.0


class Handlers:
    __slots__ = ("_client", "_gateway", "_reacted_at", "is_welcome", "seeking")

    def __init__(self, gateway: Gateway, client: Client) -> None:
        self.is_welcome = False
        self.seeking = Seeking(gateway, client)
        self._gateway = gateway
        self._client = client
        self._reacted_at = 0.0

    async def handle(self, request: requests.Request) -> None:
        gateway, client = self._gateway, self._client
        match request:
            case requests.Hello():
                await self._hello(request)
            case requests.Create():
                await room_requests.create(gateway, client, request)
            case requests.Join():
                await room_requests.join(gateway, client, request)
            case requests.Watch():
                await room_requests.watch(gateway, client, request)
            case requests.Ready():
                await room_requests.ready(gateway, client, request)
            case requests.Remove():
                await room_requests.remove(gateway, client, request)
            case requests.Rematch():
                await room_requests.rematch(gateway, client, request)
            case requests.Leave():
                self._leave(request.room)
            case requests.Hint():
                await self._hint(request)
            case requests.React():
                await self._react(request)
            case requests.Match():
                await self.seeking.match(request)
            case requests.Unmatch():
                await self.seeking.unmatch(request)
            case requests.Play() | requests.Ping():
                raise AssertionError("the session answers these itself")

    @property
    def _player(self) -> str:
        assert self._client.person is not None
        return self._client.person.id

    async def _hello(self, request: requests.Hello) -> None:
        client = self._client
        if client.person is not None and request.token != client.token:
            raise RequestError("bad_message", "this connection has said hello as a player already")
        player = None
        if request.token is not None:
            client.person = await self._gateway.identify(request.token)
            client.token, player = request.token, Player(client.person.id, client.person.name)
        client.wants_presence, self.is_welcome = request.presence, True
        client.send(messages.Welcome(player, self._gateway.store.clock.now(), ref=request.ref))

    def _leave(self, room: str) -> None:
        self._gateway.feeds.leave(self._client, room)
        if self._client.person and self._gateway.workers.knows(room):
            self._gateway.workers.send(commands.Leave(room, None, self._player))

    async def _hint(self, request: requests.Hint) -> None:
        await self._gateway.addresses.spend(self._client.address, addresses.HINTS)
        await self._gateway.workers.subscriber(request.room)

        def answer(reply: Reply) -> None:
            if isinstance(reply, Hinted):
                fields = (reply.seq, reply.verdict, reply.move, reply.undos)
                self._client.send(messages.Hint(request.room, *fields, ref=request.ref))
            elif isinstance(reply, Failed):
                self._client.error(reply.code, reply.message, request.ref)

        # Not awaited: the moves that follow must not wait for the solver.
        self._gateway.workers.request(commands.AskHint(request.room, None, self._player), answer)

    async def _react(self, request: requests.React) -> None:
        if time.monotonic() - self._reacted_at < REACTION_SECONDS and self._gateway.addresses.is_on:
            raise RequestError("rate_limited", "one reaction a second is enough")
        self._reacted_at = time.monotonic()
        command = commands.React(request.room, None, self._player, request.reaction)
        reply = await self._gateway.workers.ask(command)
        assert isinstance(reply, Reacted)
        self._client.send(
            messages.Reaction(reply.room, reply.seat, reply.reaction, ref=request.ref)
        )
