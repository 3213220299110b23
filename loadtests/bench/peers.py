"""The servers that are measured side by side, each with the client that speaks to it."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from loadtests.bench.player import Player
from loadtests.bench.sockets import Socket, fetch_json
from loadtests.support.cluster import RedisCluster
from loadtests.support.processes import RedisServer
from loadtests.support.stack import Stack, cellrace, running

COLYSEUS_FOLDER = Path(__file__).with_name("colyseus")
OLDEST_NODE = 22

_JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"
_MESSAGE = _ROOM_DATA + msgspec.msgpack.encode("m")


class ColyseusPlayer(Player):
    """Colyseus reserves a seat over HTTP, and opens a socket for each room."""

    async def sign_up(self) -> None:
        pass

    async def connect(self) -> None:
        pass

    async def enter(self, **request: object) -> None:
        way = f"joinById/{request['room']}" if "room" in request else "create/race"
        seat = await fetch_json(self.url, f"/matchmake/{way}", {"t": request["t"], "ref": -1})
        self.socket = Socket(self.receive, self.lose)
        path = f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}"
        await self.socket.open(self.url, path)
        await self.reach("playing")

    def send(self, request: dict[str, object]) -> None:
        encode = msgspec.msgpack.encode
        self.socket.send(_ROOM_DATA + encode(request.pop("t")) + encode(request))

    def receive(self, frame: bytes) -> None:
        if frame.startswith(_MESSAGE):
            super().receive(frame[len(_MESSAGE) :])
        elif frame.startswith(_JOIN_ROOM):
            self.socket.send(_JOIN_ROOM)
        else:
            self.ledger.faults[f"Colyseus frame {frame[0]}"] += 1


@cache
def node() -> str:
    """Node's path, once Colyseus is installed for it."""
    program = shutil.which("node")
    version = subprocess.check_output([program, "--version"], text=True) if program else "v0"
    if not program or int(version.removeprefix("v").partition(".")[0]) < OLDEST_NODE:
        sys.exit(f"Colyseus needs Node {OLDEST_NODE} or later on PATH (conda-forge has nodejs)")
    if not (COLYSEUS_FOLDER / "node_modules" / "ioredis").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=COLYSEUS_FOLDER, check=True)
    return program


@dataclass(frozen=True)
class Peer:
    name: str
    start: Callable[[], AbstractContextManager[Stack]]
    player: type[Player] = Player


def _module(name: str) -> tuple[str, ...]:
    return (sys.executable, "-m", f"loadtests.bench.{name}")


def _colyseus(*arguments: str) -> AbstractContextManager[Stack]:
    return running(node(), str(COLYSEUS_FOLDER / "server.js"), *arguments)


@contextmanager
def _storing_colyseus() -> Iterator[Stack]:
    """Its Redis has the settings of cellrace's own, so it too writes to disk before it answers."""
    with (
        TemporaryDirectory(prefix="cellrace-load-") as folder,
        RedisServer(Path(folder)) as redis,
        _colyseus(redis.url) as stack,
    ):
        yield replace(stack, beside=(redis,))


@contextmanager
def cellrace_on_cluster(partitions: int) -> Iterator[Stack]:
    """On a cluster, even of this one node, rooms go to all the partitions."""
    with (
        TemporaryDirectory(prefix="cellrace-load-") as folder,
        RedisCluster(Path(folder), size=1) as cluster,
        cellrace(redis=cluster.url, partitions=partitions) as stack,
    ):
        yield replace(stack, beside=tuple(cluster.nodes))


CELLRACE = Peer("cellrace", cellrace)
STARLETTE = Peer("starlette alone", partial(running, *_module("starlette_alone")))
COLYSEUS = Peer("Colyseus", _colyseus, ColyseusPlayer)
STORING_COLYSEUS = Peer("Colyseus that stores", _storing_colyseus, ColyseusPlayer)
