"""Many signed-in home tabs: how soon they learn of a change, and what they cost while idle."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import cycle
from time import perf_counter

import msgspec

from cellrace_client import Client
from cellrace_gateway.tracked.trackers import SWEPT_AGE_SECONDS
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player, until
from loadtests.support.stack import cellrace

MIB = 1 << 20
# A page that has only tracked routes pings this often.
PING_SECONDS = 30
LISTED_EVENTS = 5


class _Message(msgspec.Struct, gc=False):
    t: str
    ref: int | None = None
    path: str = ""
    status: int = 200
    body: msgspec.Raw = msgspec.Raw()


_decode = msgspec.msgpack.Decoder(_Message | list[_Message]).decode


class Awaited:
    """The tabs whose answer to a path has the `mark` in it, and when each got it."""

    def __init__(self) -> None:
        self.expect("", b"")

    def expect(self, path: str, mark: bytes) -> None:
        self.path, self.mark = path, mark
        self.tabs: dict[Tab, float] = {}


class Tab(Player):
    def __init__(self, url: str, ledger: Ledger, awaited: Awaited) -> None:
        super().__init__(url, ledger)
        self._awaited = awaited

    def receive(self, frame: bytes) -> None:
        decoded, awaited = _decode(frame), self._awaited
        messages = decoded if isinstance(decoded, list) else [decoded]
        for message in messages:
            if message.t == "error" or message.status != 200:
                self.ledger.faults[f"{message.t} {message.path} {message.status}"] += 1
            elif message.path == awaited.path and awaited.mark in bytes(message.body):
                awaited.tabs.setdefault(self, perf_counter())
        if any(message.ref for message in messages):
            super().receive(frame)


def home_paths(day: str) -> list[str]:
    """What the home page of a signed-in player tracks."""
    own = ["/api/me", "/api/me/entries", "/api/me/challenges", "/api/events"]
    return [*own, "/api/daily", "/api/rooms", "/api/seeks", f"/api/daily/{day}/live"]


async def home_tabs(*, tabs: int = 5000, idle_seconds: float = 15) -> list[Figure]:
    """Each tab tracks the home page's routes. They sit idle, and then four things change."""
    ledger, awaited = Ledger(), Awaited()
    with cellrace() as stack:
        async with Client(stack.url) as host:
            for number in range(LISTED_EVENTS):
                await _list_event(host, f"Cup {number}")
            day = (await host.http("GET", "/api/daily"))["day"]
            before = stack.resident_bytes("gateway")

            async def open_home(tab: Tab) -> None:
                await asyncio.gather(*(tab.ask(t="track", path=path) for path in home_paths(day)))

            async def seconds_until_all(
                path: str, mark: bytes, change: Callable[[], Awaitable[object]]
            ) -> float:
                await asyncio.sleep(1)
                awaited.expect(path, mark)
                began = perf_counter()
                await change()
                await until(lambda: len(awaited.tabs) == tabs or bool(ledger.faults))
                await ledger.settle()
                return max(awaited.tabs.values()) - began

            crowd = [Tab(stack.url, ledger, awaited) for _ in range(tabs)]
            seeker = Tab(stack.url, ledger, awaited)
            async with traffic.connected([seeker, *crowd]):
                sweeps_at = perf_counter() + SWEPT_AGE_SECONDS
                await traffic.for_each(crowd, open_home)
                pinging = asyncio.create_task(_keep_pinging(crowd))
                changes = {
                    "a new listed event": (
                        "/api/events",
                        b"Late cup",
                        lambda: _list_event(host, "Late cup"),
                    ),
                    "a listed lobby": (
                        "/api/rooms",
                        b"lobby",
                        lambda: host.create("race", deal=1, listed=True),
                    ),
                    "a seek": (
                        "/api/seeks",
                        b"since",
                        lambda: seeker.ask(t="match"),
                    ),
                    "a daily attempt": (
                        "/api/daily",
                        b"players\x01",
                        lambda: host.create(deal="daily"),
                    ),
                }
                await asyncio.sleep(sweeps_at - perf_counter())
                used = stack.cpu_seconds()["gateway"]
                await asyncio.sleep(idle_seconds)
                idle = (stack.cpu_seconds()["gateway"] - used) / idle_seconds
                figures = [Figure("cores: the gateway, while nothing changes", idle, most=0.05)]
                for name, (path, mark, change) in changes.items():
                    used = stack.cpu_seconds()["gateway"]
                    seconds = await seconds_until_all(path, mark, change)
                    used = stack.cpu_seconds()["gateway"] - used
                    figures.append(Figure(f"{name}: until the last tab has it", seconds, "s", 2))
                    figures.append(Figure("the gateway's CPU meanwhile", used, "s"))
                pinging.cancel()
                growth = (stack.resident_bytes("gateway") - before) / MIB
    return [*figures, Figure("the gateway's memory for the tabs", growth, "MiB")]


async def _list_event(host: Client, title: str) -> None:
    terms = {"title": title, "pace": "live", "deals": [1], "listed": True}
    await host.http("POST", "/api/events", terms)


async def _keep_pinging(crowd: list[Tab]) -> None:
    due = perf_counter()
    for tab in cycle(crowd):
        due += PING_SECONDS / len(crowd)
        await asyncio.sleep(due - perf_counter())
        tab.send({"t": "ping"})
