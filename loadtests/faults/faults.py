"""The faults. Each method returns once its fault is over, and what it ended is started again."""

import asyncio
import itertools
import random
import signal
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from urllib.parse import urlsplit

import msgspec

from cellrace_store.history.steps import STEPS
from cellrace_store.partition.lease import LEASE_MS
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Update
from loadtests.faults.deployment import Deployment, Service
from loadtests.faults.ledger import Ledger
from loadtests.faults.proxy import Commit

FEWEST_WORKERS, MOST_WORKERS = 2, 4
CHANCE_SECONDS = 90
MOVES_WITH_NO_ARCHIVE = 100
# A day is moved only once, so its traps are laid when a run begins.
DAY_STEPS = [step for step in STEPS if step.startswith("day")]
GAME_STEPS = [step for step in STEPS if step not in DAY_STEPS]
# How often each fault comes in a round. Those that have a figure to reach come more often.
WEIGHTS = {
    "kill-worker": 3,
    "freeze-worker": 3,
    "stop-worker": 3,
    "add-worker": 1,
    "remove-worker": 1,
    "kill-gateway": 1,
    "kill-daily": 1,
    "kill-redis": 1,
    "cut-links": 1,
    "stall-links": 1,
    "half-close-links": 1,
    "lose-events": 1,
    "drop-reply": 1,
    "late-commit": 1,
    "overtaken-commit": 1,
    "restart-in-turn": 1,
    "two-at-once": 2,
    "outage-at-round": 1,
    "kill-archiver": 2,
    "lose-archive": 1,
    "lose-primary": 3,
    "cut-off-primary": 3,
    "freeze-primary": 2,
    "replace-primary": 2,
    "fail-over": 3,
    "move-slots": 3,
}
NEED_EVENTS = ["outage-at-round"]
NEED_ARCHIVE = ["kill-archiver", "lose-archive"]
NEED_CLUSTER = [kind for kind in WEIGHTS if kind.endswith("primary")] + ["fail-over", "move-slots"]
NEED_PROXY = [kind for kind in WEIGHTS if kind.endswith(("links", "events", "reply", "commit"))]
NEED_ONE_REDIS = [*NEED_PROXY, "kill-redis", "restart-in-turn", "two-at-once"]


def schedule(chance: random.Random, count: int, kinds: list[str]) -> list[str]:
    """Shuffled rounds. The first has each kind once, so that a short run leaves none out."""
    faults = chance.sample(kinds, len(kinds))
    round_ = [kind for kind in kinds for _ in range(WEIGHTS[kind])]
    while len(faults) < count:
        faults += chance.sample(round_, len(round_))
    return faults[:count]


class Faults:
    def __init__(
        self,
        deployment: Deployment,
        ledger: Ledger,
        chance: random.Random,
        until_ready: Callable[[], Awaitable[None]],
    ) -> None:
        self._deployment = deployment
        self._proxy = deployment.proxy
        self._ledger = ledger
        self._random = chance
        self._until_ready = until_ready
        self._steps = itertools.cycle(GAME_STEPS)

    async def inject(self, kind: str) -> None:
        await getattr(self, kind.replace("-", "_"))()

    async def kill_worker(self) -> None:
        await self._kill(self._any("game"))

    async def kill_gateway(self) -> None:
        await self._kill(self._any("gateway"))

    async def kill_daily(self) -> None:
        await self._kill(self._any("daily"))

    async def kill_redis(self) -> None:
        await asyncio.to_thread(self._deployment.redis.kill)
        await self._outage(self._random.uniform(0, 2))
        await asyncio.to_thread(self._deployment.redis.start)

    async def outage_at_round(self) -> None:
        """All workers are killed in an event's pause, and stay away until after it should end."""
        deployment, clock = self._deployment, self._deployment.clock

        def start_ahead() -> int:
            paused = [event.state for event in self._ledger.attending if event.state.paused]
            latest = max((state.round_starts_at or 0 for state in paused), default=0)
            return latest if latest > clock.now() + 1000 else 0

        await self._until(start_ahead)
        start, workers = start_ahead(), deployment.of_kind("game")
        await asyncio.gather(*map(deployment.kill, workers))
        await self._outage((start - clock.now()) / 1000 + self._random.uniform(0.1, 1))
        for worker in workers:
            await deployment.start(worker)

    async def kill_archiver(self) -> None:
        """The daily service dies right after a step of a move to the archive: each in its turn."""
        trap = self._deployment.trap(next(self._steps))
        async with asyncio.timeout(CHANCE_SECONDS):
            while trap.exists():
                await self._deployment.revive()
                await asyncio.sleep(0.1)

    async def lose_archive(self) -> None:
        """PostgreSQL is killed, or SQLite kept locked, until play has gone on without it."""
        counts = self._ledger.counts

        async def play_on() -> None:
            await self._pause(1, 6)
            enough = counts["commands acknowledged"] + MOVES_WITH_NO_ARCHIVE
            await self._until(lambda: counts["commands acknowledged"] >= enough)

        if postgres := self._deployment.postgres:
            await asyncio.to_thread(postgres.kill)
            try:
                await play_on()
            finally:
                await asyncio.to_thread(postgres.start)
        else:
            lock = sqlite3.connect(self._deployment.sqlite, CHANCE_SECONDS, check_same_thread=False)
            with closing(lock):
                await asyncio.to_thread(lock.execute, "BEGIN EXCLUSIVE")
                await play_on()

    async def freeze_worker(self) -> None:
        worker = self._any("game")
        worker.popen.send_signal(signal.SIGSTOP)
        await self._pause(LEASE_MS / 1000 + 0.2, LEASE_MS / 1000 + 2.2)
        worker.popen.send_signal(signal.SIGCONT)

    async def stop_worker(self) -> None:
        worker = self._any("game")
        await self._deployment.stop(worker)
        await self._deployment.start(worker)

    async def add_worker(self) -> None:
        if len(self._deployment.of_kind("game")) == MOST_WORKERS:
            await self.remove_worker()
        await self._deployment.start(self._deployment.add("game"))

    async def remove_worker(self) -> None:
        if len(self._deployment.of_kind("game")) == FEWEST_WORKERS:
            await self.add_worker()
            await self._until_ready()
        worker = self._any("game")
        await self._deployment.stop(worker)
        self._deployment.services.remove(worker)

    async def restart_in_turn(self) -> None:
        services = self._deployment.services
        for service in self._random.sample(services, len(services)):
            await self._deployment.stop(service)
            await self._deployment.start(service)
            await self._until_ready()
        await asyncio.to_thread(self._deployment.redis.stop)
        await asyncio.to_thread(self._deployment.redis.start)

    async def cut_links(self) -> None:
        for tunnel in self._proxy.tunnels(self._any().name):
            tunnel.cut()

    async def stall_links(self) -> None:
        await self._proxy.stall(self._any().name, self._random.uniform(0.5, 4))

    async def half_close_links(self) -> None:
        """One direction of each link ends, and neither end hears of the other's close."""
        tunnels = self._proxy.tunnels(self._any().name)
        towards_redis = self._random.random() < 0.5
        for tunnel in tunnels:
            ended, other = (tunnel.up, tunnel.down) if towards_redis else (tunnel.down, tunnel.up)
            ended.half_close()
            other.flowing.clear()
        await self._pause(0.5, 3)
        for tunnel in tunnels:
            tunnel.up.flowing.set()
            tunnel.down.flowing.set()

    async def lose_events(self) -> None:
        """A gateway's link stays up, and loses what is published until a room's last has gone.

        It is a room with a spectator there, who sends nothing that would bring the gap to light.
        """
        lost_a_last = asyncio.Event()

        def watched() -> dict[str, str]:
            """Each such room's link, by its id."""
            rooms = (room for room in self._ledger.following if room.state.you is None)
            return {room.id: room.link for room in rooms if room.state.phase == "playing"}

        await self._until(watched)
        port = urlsplit(min(watched().values())).port
        name = next(each.name for each in self._deployment.services if each.port == port)

        def swallow(message: bytes) -> None:
            for update in msgspec.msgpack.decode(message, type=list[Update]):
                if isinstance(update, Snapshot) and update.phase == "ended":
                    self._ledger.counts["last messages lost"] += 1
                    if urlsplit(watched().get(update.room, "")).port == port:
                        lost_a_last.set()

        self._proxy.swallowers[name] = swallow
        waiting = asyncio.create_task(lost_a_last.wait())
        await asyncio.wait([waiting], timeout=5)
        waiting.cancel()
        del self._proxy.swallowers[name]

    async def drop_reply(self) -> None:
        """A commit lands, and its worker never learns that."""
        commit = await self._catch(lambda each: each.appends > 0)
        await commit.tunnel.deliver_unanswered()
        await self._pause(0, 3)
        commit.tunnel.cut()

    async def late_commit(self) -> None:
        """A commit is held until its worker gives it up, and arrives just before the next epoch's.

        The cursor has not moved by then, so only the epoch tells that it is stale.
        """
        stale = await self._catch(lambda each: each.appends > 0)
        await self._deliver_stale(stale)

    async def overtaken_commit(self) -> None:
        """A commit's link is cut, and the commit arrives after some of the next epoch's."""
        stale = await self._catch(lambda each: each.appends > 0)
        stale.tunnel.down.half_close()
        (await self._catch_successor(stale)).tunnel.up.flowing.set()
        await self._pause(0.1, 1)
        await self._deliver_stale(stale)

    async def two_at_once(self) -> None:
        """A process fails while links are in trouble."""
        links = self._random.choice(("cut-links", "stall-links", "half-close-links", "lose-events"))
        process = self._random.choice(
            ("kill-worker", "freeze-worker", "stop-worker", "kill-gateway", "kill-redis")
        )
        await asyncio.gather(self.inject(links), self.inject(process))

    async def _kill(self, service: Service) -> None:
        await self._deployment.kill(service)
        await self._pause(0, 2)
        await self._deployment.start(service)

    async def _catch(self, wanted: Callable[[Commit], bool]) -> Commit:
        async with asyncio.timeout(CHANCE_SECONDS):
            return await self._proxy.catch(wanted)

    async def _catch_successor(self, stale: Commit) -> Commit:
        return await self._catch(
            lambda each: each.partition == stale.partition and each.epoch > stale.epoch
        )

    async def _deliver_stale(self, stale: Commit) -> None:
        """Deliver it just before a later epoch's commit, which could write over its traces."""
        fresh = await self._catch_successor(stale)
        reply = await stale.tunnel.deliver_unanswered()
        stale.tunnel.cut()
        if b"refused %b %d\r\n" % (stale.partition, stale.epoch) in reply:
            self._ledger.counts["stale commits refused"] += 1
            fresh.tunnel.up.flowing.set()
        else:
            where = f"{stale.partition.decode()} after epoch {stale.epoch} had passed"
            self._ledger.accuse("fence", f"a commit to {where} was answered {reply[:20]!r}")

    async def _until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(CHANCE_SECONDS):
            while not condition():
                await asyncio.sleep(0.05)

    async def _outage(self, seconds: float) -> None:
        """Let that time pass, in which no worker can commit."""
        clock = self._deployment.clock
        began = clock.now()
        await asyncio.sleep(seconds)
        self._ledger.outages.append((began, clock.now()))

    def _any(self, kind: str | None = None) -> Service:
        deployment = self._deployment
        return self._random.choice(deployment.of_kind(kind) if kind else deployment.services)

    async def _pause(self, least: float, most: float) -> None:
        await asyncio.sleep(self._random.uniform(least, most))
