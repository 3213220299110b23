"""A bare WebSocket client that knows nothing of our code, to test the protocol to the letter."""

import asyncio
import itertools
import json
from contextlib import asynccontextmanager

import httpx
import msgpack
from websockets.asyncio.client import connect

PATIENCE = 20


class Socket:
    """`seen` has every message so far. `next` takes them in order, skipping what does not match."""

    def __init__(self, socket, codec):
        self.socket = socket
        self.codec = codec
        self.seen = []
        self.id = self.token = None
        self._taken = 0
        self._refs = itertools.count(1)

    async def send(self, t, **fields):
        message = {"t": t, **fields}
        await self.socket.send(
            json.dumps(message) if self.codec == "json" else msgpack.packb(message)
        )

    async def ask(self, t, **fields):
        """Send a request and return its answer. Other messages stay for `next`."""
        ref, start = f"ref-{next(self._refs)}", len(self.seen)
        await self.send(t, ref=ref, **fields)
        return self.seen[await self._find(start, {"ref": ref})]

    async def next(self, t=None, **fields):
        index = await self._find(self._taken, fields | ({"t": t} if t else {}))
        self._taken = index + 1
        return self.seen[index]

    async def play(self, room, commands, first=1):
        """Play the commands, and return the last `played`."""
        for seq, move in enumerate(commands, first):
            answer = await self.ask("play", room=room, seq=seq, move=move)
            assert answer["t"] == "played", answer
        return answer

    async def _find(self, start, wanted):
        async with asyncio.timeout(PATIENCE):
            index = start
            while True:
                if index == len(self.seen):
                    frame = await self.socket.recv()
                    decoded = json.loads(frame) if self.codec == "json" else msgpack.unpackb(frame)
                    self.seen += decoded if isinstance(decoded, list) else [decoded]
                if all(self.seen[index].get(name) == value for name, value in wanted.items()):
                    return index
                index += 1


def is_ready(url):
    try:
        return httpx.get(f"{url}/readyz", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


async def call(url, method, path, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(verify=False, trust_env=False, timeout=PATIENCE) as http:
        return await http.request(method, url + path, headers=headers, **options)


@asynccontextmanager
async def bare_socket(url, codec="json", **options):
    address = f"ws{url.removeprefix('http')}/ws"
    protocols = [f"cellrace.v1.{codec}"]
    async with connect(
        address, subprotocols=protocols, proxy=None, close_timeout=1, **options
    ) as socket:
        yield Socket(socket, codec)


@asynccontextmanager
async def greeted_socket(url, token=None, anonymous=False, codec="json", player=None, **hello):
    """A socket that has said hello: as a new player, with a token, or anonymously."""
    if token is None and not anonymous:
        token = (await call(url, "POST", "/api/players", json=player or {})).json()["token"]
    async with bare_socket(url, codec) as socket:
        welcome = await socket.ask("hello", token=token, **hello)
        assert welcome["t"] == "welcome", welcome
        socket.token, socket.id = token, welcome["player"] and welcome["player"]["id"]
        await socket.next("welcome")
        yield socket
