"""The limits by address, which all gateways share. With Redis away they let requests pass."""

import asyncio
import ipaddress
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from starlette.requests import HTTPConnection

from cellrace_protocol.errors import RequestError
from cellrace_store.data.allowances import COUNT_SECONDS, Allowances
from cellrace_store.errors import StoreUnavailable

CONNECTIONS = 500
# Most addresses have a tab or two open, and are not worth a write to Redis.
UNSHARED_CONNECTIONS = 2
REFUNDS = 1000


@dataclass(frozen=True)
class Allowance:
    what: str
    count: int
    seconds: int

    @property
    def kind(self) -> str:
        return self.what.replace(" ", "-")


PLAYERS = Allowance("new players", 600, 3600)
ROOMS = Allowance("new rooms", 1200, 600)
HINTS = Allowance("hints", 600, 60)
HEAVY_REQUESTS = Allowance("imports and exports", 120, 60)
SEARCHES = Allowance("new searches", 900, 60)
EVENTS = Allowance("new events", 120, 3600)
CLUBS = Allowance("new clubs", 60, 3600)
# This one is counted for each player, wherever they are.
PLAYERS_EVENTS = Allowance("new events of one player", 30, 3600)
# Looking is counted apart, so that it never uses up what playing needs.
READS = Allowance("requests to look", 12_000, 60)
TRACKS = Allowance("requests to track", 12_000, 60)
WRITES = Allowance("requests to change", 6000, 60)


def address_of(connection: HTTPConnection) -> str:
    """The client's address. One subscriber usually has a whole IPv6 /64."""
    return _subscriber_of(connection.client.host if connection.client else "")


@lru_cache(1024)
def _subscriber_of(host: str) -> str:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if address.version == 4:
        return str(address)
    return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))


class Addresses:
    def __init__(self, allowances: Allowances, gateway: str, is_on: bool) -> None:
        self.is_on = is_on
        self._allowances = allowances
        self._gateway = gateway
        self._connections: Counter[str] = Counter()
        self._lowered: set[str] = set()
        self._refunds: deque[tuple[str, str]] = deque(maxlen=REFUNDS)

    async def spend(self, address: str, allowance: Allowance) -> None:
        if not self.is_on:
            return
        what, count, seconds = allowance.what, allowance.count, allowance.seconds
        with suppress(StoreUnavailable):
            if not await self._allowances.spend(allowance.kind, address, count, seconds):
                message = f"the limit of {count} {what} in {seconds} s is reached: try again later"
                raise RequestError("rate_limited", message)

    def refund(self, address: str, allowance: Allowance) -> None:
        """Give one use back, within a second."""
        if self.is_on:
            self._refunds.append((allowance.kind, address))

    async def admit(self, address: str) -> bool:
        """Count a connection until `release`, and return whether it is within the limit."""
        self._connections[address] += 1
        here = self._connections[address]
        if not self.is_on or here <= UNSHARED_CONNECTIONS:
            return True
        return here <= CONNECTIONS and here + await self._share(address) <= CONNECTIONS

    def has_many_connections(self, address: str) -> bool:
        return self.is_on and self._connections[address] > UNSHARED_CONNECTIONS

    def release(self, address: str) -> None:
        if self.has_many_connections(address):
            self._lowered.add(address)
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    async def run(self) -> None:
        """Keep the shared counts true, and from lapsing."""
        while self.is_on:
            for _ in range(COUNT_SECONDS // 3):
                await asyncio.sleep(1)
                while self._refunds:
                    with suppress(StoreUnavailable):
                        await self._allowances.refund(*self._refunds.pop())
                while self._lowered:
                    await self._share(self._lowered.pop())
            self._lowered |= {a for a, n in self._connections.items() if n > UNSHARED_CONNECTIONS}

    async def _share(self, address: str) -> int:
        try:
            here = self._connections[address]
            return await self._allowances.count_connections(address, self._gateway, here)
        except StoreUnavailable:
            return 0
