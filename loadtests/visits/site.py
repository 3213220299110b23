"""What the visitors of one load test share: the server, its files, and each other's links."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from loadtests.support.lines import winning_line
from loadtests.visits.connections import Connections

# It takes a request's name, its seconds, and what was wrong with its answer or None.
Record = Callable[[str, float, str | None], None]

RACES_KEPT = 20


@dataclass(frozen=True)
class Files:
    """The page's files. They are named by their content, so the server is asked what they are."""

    first: list[str]
    icon: str
    later_pages: str
    offline: list[str]


async def files_of(url: str) -> Files:
    connections = Connections(url)
    try:
        _, shell = await connections.request("GET", "/")
        _, worker = await connections.request("GET", "/service-worker.js")
    finally:
        connections.close()
    named, kept = (re.findall(r"/static/[\w.-]+", each.decode()) for each in (shell, worker))
    if not (named and kept):
        raise ConnectionError(f"{url} does not serve cellrace's pages")
    return Files(
        first=[name for name in named if name.endswith((".js", ".css"))],
        icon=next(name for name in named if name.endswith(".svg")),
        later_pages=next(name for name in kept if "later-pages" in name),
        offline=kept,
    )


@dataclass
class Site:
    """`think` is the mean of the seconds between a player's moves.

    Players are marked as a load test's unless they come `as_people`. That is only for a server
    that is thrown away afterwards, where it adds the work of leaderboards, ratings and lists.
    """

    url: str
    files: Files
    record: Record
    think: float
    as_people: bool = False
    # Visitors pass these links to each other, as people do in a chat.
    lobbies: deque[str] = field(default_factory=deque)
    races: deque[str] = field(default_factory=lambda: deque(maxlen=RACES_KEPT))
    event: str | None = None
    organising: asyncio.Lock = field(default_factory=asyncio.Lock)
    _lines: dict[int, asyncio.Future[tuple[str, ...]]] = field(default_factory=dict)

    async def line_for(self, deal: int) -> tuple[str, ...]:
        """The search runs in a thread, or other visitors would count it as the server's delay."""
        if deal not in self._lines:
            self._lines[deal] = asyncio.ensure_future(asyncio.to_thread(winning_line, deal))
        return await asyncio.shield(self._lines[deal])
