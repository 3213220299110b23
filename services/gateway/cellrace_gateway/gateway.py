"""The parts that all of a gateway's connections and routes share."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from prometheus_client import generate_latest

from cellrace_gateway import metrics
from cellrace_gateway.access import gates
from cellrace_gateway.access.addresses import Addresses
from cellrace_gateway.access.gates import Gate
from cellrace_gateway.access.sign_in import Colleague
from cellrace_gateway.access.viewers import Viewers
from cellrace_gateway.connected import Connected
from cellrace_gateway.events import entrant_names
from cellrace_gateway.events.following import EventFeeds
from cellrace_gateway.handshakes import Handshakes
from cellrace_gateway.readers.events import EventReader
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.recent import Recent
from cellrace_gateway.rooms.analysis import Analyses
from cellrace_gateway.rooms.client import Deliveries
from cellrace_gateway.rooms.feeds import Feeds
from cellrace_gateway.rooms.unsent import Unsent
from cellrace_gateway.site import DEFAULT_SITE, Site
from cellrace_gateway.transport.intake import Intake
from cellrace_gateway.turns import Turns
from cellrace_gateway.workers import Workers
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Difficulty
from cellrace_store import topics
from cellrace_store.data.clubs import Clubs
from cellrace_store.data.processes import new_process_id
from cellrace_store.errors import ArchiveUnavailable, StoreUnavailable
from cellrace_store.schema.commands import Person
from cellrace_store.store import Store

GAMES_GIVEN_AT_ONCE = 256


class Gateway:
    def __init__(
        self, store: Store, rate_limits: bool, site: Site = DEFAULT_SITE, heats: Sequence[int] = ()
    ) -> None:
        self.id = new_process_id()
        self.store = store
        self.site = site
        self.workers = Workers(store, self.id)
        self.changes = self.workers.changes
        self.clubs = Clubs(store.connection, store.clock)
        self.rooms = RoomReader(store, self.workers)
        self.events = EventReader(store, self.workers, heats)
        self.viewers = Viewers(store, self.workers, self.rooms, self.events)
        self.deliveries = Deliveries()
        self.analyses = Analyses(store, self.rooms, self.deliveries, self.id)
        entering = Gate("requests to enter rooms", gates.ROOM_ENTRIES, rate_limits)
        self.feeds = Feeds(self.workers, self.rooms, self.deliveries, self.analyses, entering)
        self.event_feeds = EventFeeds(store, self.events)
        self.connected = Connected(store, self.viewers, self.rooms, self.feeds, self.event_feeds)
        self.next_turns = asyncio.Semaphore(GAMES_GIVEN_AT_ONCE)
        self.next_long_answer = 0.0
        self.addresses = Addresses(store.allowances, self.id, rate_limits)
        self.handshakes = Handshakes(store.connection)
        self.recent = Recent(self.changes)
        self.turns = Turns()
        self.unsent = Unsent()
        self.intake = Intake()
        self.looking = Gate("requests to look", gates.LOOKS, rate_limits)
        self.changing = Gate("requests to change", gates.WRITES, rate_limits)
        self.asking = Gate("requests on sockets", gates.SOCKET_REQUESTS, rate_limits)
        self.heavy = Gate("exports, imports and pictures", gates.HEAVY_WORK)
        # One thread is enough: each more would take its share of the interpreter from moves.
        metrics.HEAVY_QUEUE.set_function(self.heavy.held)
        self.heavy_thread = ThreadPoolExecutor(1, "heavy")

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self.workers.run())
            jobs.create_task(self.workers.keep_refreshing())
            jobs.create_task(self.workers.keep_counting())
            jobs.create_task(self.feeds.run())
            jobs.create_task(self.analyses.run())
            jobs.create_task(self.events.run())
            jobs.create_task(self.event_feeds.run())
            jobs.create_task(self.store.notices.follow(self._take_notice))
            jobs.create_task(self.addresses.run())
            jobs.create_task(self.handshakes.run())
            jobs.create_task(
                self.store.processes.keep_reporting(
                    "gateway",
                    self.id,
                    lambda: generate_latest(metrics.REGISTRY),
                    traffic=metrics.traffic().__next__,
                )
            )

    async def _take_notice(self, players: set[str]) -> None:
        self.changes.note(entrant_names.note_changes(players))
        # Sockets whose token has ended are closed before their answers are worked out again.
        await self.connected.recheck(players)
        self.changes.note(topics.ACCOUNT + player for player in players)

    async def identify(self, token: str | None, colleague: Colleague | None = None) -> Person:
        if token is None:
            raise RequestError("unauthorized", "this needs a player's token")
        return await self.store.players.authenticate(token, colleague.digest if colleague else None)

    async def draw(self, variant: str, player: str, difficulty: Difficulty | None) -> int:
        deal = await self.store.deals.draw(variant, [player], difficulty)
        if deal is None:
            raise unproved_error()
        return deal


def unproved_error() -> RequestError:
    return RequestError("unavailable", "the deals are still being proved: try again in a moment")


def as_request_error(error: RequestError | StoreUnavailable) -> RequestError:
    if isinstance(error, ArchiveUnavailable):
        return RequestError(
            "unavailable", "the server cannot reach its history: try again", "history"
        )
    if isinstance(error, StoreUnavailable):
        return RequestError("unavailable", "the server cannot reach its store: try again")
    return error
