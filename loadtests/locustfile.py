"""Locust users who visit as browsers do. `python -m loadtests.scenario` runs them on a new server.

The visits are those of loadtests/visits, which are written for asyncio. So they run on an event
loop in a thread of its own, and locust's users start them and pass their times on.
"""

import asyncio
from collections import deque
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

import gevent
import uvloop
from gevent import monkey
from gevent.lock import Semaphore
from locust import User, between, events, task
from locust.env import Environment

from cellrace_solver import warm_up
from loadtests.support.lines import winning_line
from loadtests.visits import pages, roles
from loadtests.visits.site import Site, files_of

LOOK_SECONDS = 0.2

Value = TypeVar("Value")

_sites: dict[tuple[str, float], Site] = {}
_opening = Semaphore()
_records: deque[tuple[str, float, str | None]] = deque()


@events.init_command_line_parser.add_listener  # type: ignore[untyped-decorator]
def add_options(parser: Any) -> None:
    parser.add_argument("--think", type=float, default=2, help="Mean seconds between two moves")
    parser.add_argument(
        "--as-people",
        action="store_true",
        help="Do not mark the players as a load test's. Only for a server that you will throw away",
    )


@events.init.add_listener  # type: ignore[untyped-decorator]
def start(environment: Environment, **_: object) -> None:
    # Otherwise the first search would stop every user for a second.
    warm_up()
    gevent.spawn(_pass_records_on, environment)


def _pass_records_on(environment: Environment) -> None:
    while True:
        while _records:
            name, seconds, fault = _records.popleft()
            method, is_http, path = name.partition(" /")
            is_http = is_http if method.isupper() else ""
            environment.events.request.fire(  # type: ignore[no-untyped-call]
                request_type=method if is_http else "WS",
                name=f"/{path}" if is_http else name,
                response_time=round(1000 * seconds, 1),
                response_length=0,
                exception=fault,
            )
        gevent.sleep(LOOK_SECONDS)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = uvloop.new_event_loop()
    monkey.get_original("_thread", "start_new_thread")(loop.run_forever, ())
    return loop


def _run(work: Coroutine[Any, Any, Value]) -> Value:
    """Wait for work on the loop. It looks now and then, since gevent's locks span no threads."""
    loop, started = _loop(), list[asyncio.Task[Value]]()
    loop.call_soon_threadsafe(lambda: started.append(loop.create_task(work)))
    try:
        while not (started and started[0].done()):
            gevent.sleep(LOOK_SECONDS)
    finally:
        loop.call_soon_threadsafe(lambda: started[0].cancel())
    return started[0].result()


class _ThreadlessSite(Site):
    async def line_for(self, deal: int) -> tuple[str, ...]:
        """Under gevent, asyncio cannot start a thread."""
        return winning_line(deal)


class Visitor(User):
    abstract = True
    host = "http://127.0.0.1:8000"
    wait_time = between(0.5, 3)
    role: roles.Role

    @task
    def visit(self) -> None:
        options, url = self.environment.parsed_options, self.host.rstrip("/")
        assert options is not None
        with _opening:
            if (url, options.think) not in _sites:
                _sites[url, options.think] = _ThreadlessSite(
                    url,
                    _run(files_of(url)),
                    lambda *record: _records.append(record),
                    options.think,
                    options.as_people,
                )
        _run(roles.visit(_sites[url, options.think], self.role))


class DailyPlayer(Visitor):
    role, weight = staticmethod(pages.daily), roles.MIX[pages.daily]


class Racer(Visitor):
    role, weight = staticmethod(roles.racer), roles.MIX[roles.racer]


class EventPlayer(Visitor):
    role, weight = staticmethod(roles.entrant), roles.MIX[roles.entrant]


class Spectator(Visitor):
    role, weight = staticmethod(roles.watcher), roles.MIX[roles.watcher]


class Duellist(Visitor):
    role, weight = staticmethod(pages.duel), roles.MIX[pages.duel]


class HomeReader(Visitor):
    role, weight = staticmethod(pages.home), roles.MIX[pages.home]


class MidnightPlayer(Visitor):
    role, weight = staticmethod(roles.midnight_player), 1
