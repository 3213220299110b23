"""One run: players play through a few acts, while faults come one after another."""

import asyncio
import os
import random
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TypeVar

import httpx

from cellrace_engine import MAX_DEAL
from cellrace_protocol.errors import RequestError
from cellrace_store.clock import CLOSING_DELAY, DAY, Clock, day_end
from cellrace_store.data.deals import POOL_SIZES, Pool
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.store import Store
from loadtests.faults.checker import DRAIN_SECONDS, START_SECONDS, Checker, Stuck
from loadtests.faults.cluster_faults import ClusterFaults
from loadtests.faults.deployment import Deployment
from loadtests.faults.faults import DAY_STEPS, NEED_CLUSTER, Faults, schedule
from loadtests.faults.ledger import Ledger
from loadtests.faults.parties import Party
from loadtests.faults.plan import Plan
from loadtests.faults.players import line_for
from loadtests.faults.report import Report, Trial
from loadtests.faults.tables import Table

LEFT_ATTEMPTS = 2
STOCKED_DEALS = 150
VISIT_SECONDS = 0.3
# An act that leads up to a moment leaves this long for each of its faults before it.
LEAD_MS_A_FAULT = 1500

Group = TypeVar("Group", Table, Party)


def acts(days: int) -> list[tuple[int, str | None]]:
    """For each act, a moment, and its name if the act leads up to it rather than starts at it.

    All services stop between acts, and their clocks jump. Each midnight passes in play, and so
    does each close but the last, which falls due while they are stopped.
    """
    first = day_end(Clock().today()) + DAY
    moments: list[tuple[int, str | None]] = [(first - DAY // 2, None)]
    for midnight in range(first, first + days * DAY, DAY):
        moments += [(midnight, "midnights"), (midnight + CLOSING_DELAY, "closes")]
    return [*moments[:-1], (moments[-1][0] + 1000, None)]


class Run:
    def __init__(self, plan: Plan, folder: Path, on_trial: Callable[[Trial], None]) -> None:
        self._plan = plan
        self._on_trial = on_trial
        self._report = Report(plan)
        self._ledger = Ledger()
        self._deployment = Deployment(folder, self._ledger, plan)
        self._closing = asyncio.Event()
        self._tables: list[asyncio.Task[None]] = []
        self._own_lag = 0.0

    async def perform(self) -> Report:
        began, deployment, ledger = time.monotonic(), self._deployment, self._ledger
        async with AsyncExitStack() as stack:
            stack.push_async_callback(deployment.close)
            await deployment.start_stores()
            lifetimes = Lifetimes(linger=0)
            store = await Store.open(
                deployment.redis_url, deployment.archive_url, deployment.clock, lifetimes
            )
            stack.push_async_callback(store.close)
            await self._stock(store)
            for step in DAY_STEPS:
                deployment.trap(step)
            http = httpx.AsyncClient(base_url=deployment.urls[0], trust_env=False, timeout=10)
            checker = Checker(deployment, ledger, store, await stack.enter_async_context(http))
            async with asyncio.TaskGroup() as tasks:
                watching = [*map(tasks.create_task, (checker.keep_auditing(), self._time_loop()))]
                is_complete = False
                try:
                    with suppress(Stuck):
                        is_complete = await self._play_acts(checker, tasks)
                except TimeoutError:
                    ledger.accuse("stuck", f"no games began in {START_SECONDS:g} s")
                for task in self._tables + watching:
                    task.cancel()
            with suppress(Stuck):
                await checker.until_readable()
                records = await checker.check_rooms()
                tokens = await checker.check_players()
                if is_complete:
                    await checker.check_events(records)
                    await checker.check_results(records, tokens)
            checker.check_logs()
        for name, count in deployment.trapped().items():
            ledger.counts[f"archivers killed after: {name}"] = count
        report = self._report
        report.seconds, report.counts = time.monotonic() - began, dict(ledger.counts)
        report.violations, report.examples = dict(ledger.violations), ledger.examples
        return report

    async def _stock(self, store: Store) -> None:
        """Prove the first deals here: on a busy machine the services' solver gets no turn."""
        drawn = random.Random(self._plan.seed).sample(range(1, MAX_DEAL + 1), STOCKED_DEALS)
        proved = [(deal, line) for deal in drawn if (line := line_for(deal))]
        for moment, _ in acts(self._plan.days):
            for day, deal in (await store.deals.coming(moment)).items():
                if deal is None:
                    await store.deals.set_day(day, proved.pop()[0])
        for pool, size in POOL_SIZES.items():
            # The players draw from one pool. The others need only look full.
            deals = proved if pool == Pool("freecell") else [(n + 1, []) for n in range(size)]
            await store.deals.fill(pool.variant, deals, pool.difficulty)

    async def _play_acts(self, checker: Checker, tasks: asyncio.TaskGroup) -> bool:
        """Return whether the run came to its end. It stops at the first violation."""
        plan, deployment = self._plan, self._deployment
        chance = random.Random(plan.seed)
        kinds = schedule(chance, plan.faults, plan.kinds)
        faults = Faults(deployment, self._ledger, chance, checker.until_ready)

        async def inject(kind: str) -> None:
            if kind not in NEED_CLUSTER:
                return await faults.inject(kind)
            visitors = tasks.create_task(self._send_visitors(tasks))
            try:
                of_cluster = ClusterFaults(
                    deployment, self._ledger, chance, checker.until_recovered
                )
                await of_cluster.inject(kind)
            finally:
                visitors.cancel()

        count, start_ms = 2 * plan.days + 1, 0
        for act, (moment, name) in enumerate(acts(plan.days)):
            own = kinds[act * len(kinds) // count : (act + 1) * len(kinds) // count]
            start = moment - (start_ms + LEAD_MS_A_FAULT * len(own) if name else 0)
            await deployment.start_all_at(start)
            await checker.until_recovered()
            async with asyncio.timeout(START_SECONDS):
                for number in range(LEFT_ATTEMPTS):
                    await self._players(Table, f"left-{act}-{number}").leave_attempt()
                start_ms = deployment.clock.now() - start
                if not self._tables:
                    await self._seat_players(tasks)
            if name and deployment.clock.now() < moment:
                self._ledger.counts[f"{name} passed in play"] += 1
            for kind in own:
                await self._try(kind, inject(kind), checker)
                if self._ledger.violations:
                    return False
            await asyncio.sleep(max(0, moment - deployment.clock.now()) / 1000)
        self._closing.set()
        await checker.until_recovered()
        if (await asyncio.wait(self._tables, timeout=DRAIN_SECONDS))[1]:
            rooms = [(room.id, room.state.phase) for room in self._ledger.following]
            self._ledger.accuse("stuck", f"some players never finished, in {rooms[:5]}")
            return False
        await checker.until_quiet()
        await checker.until_archived()
        return True

    async def _seat_players(self, tasks: asyncio.TaskGroup) -> None:
        for number in range(self._plan.events):
            party = self._players(Party, f"party-{number}")
            self._seat(tasks, party.run(number, self._deployment.clock))
        for number in range(self._plan.games):
            self._seat(tasks, self._players(Table, str(number)).run(number))
            await asyncio.sleep(0.03)
        while self._games() < self._plan.games // 3:
            await asyncio.sleep(0.1)

    async def _send_visitors(self, tasks: asyncio.TaskGroup) -> None:
        """The tables make too few new players and claims for a failover to meet one."""
        while True:
            self._seat(tasks, self._players(Table, f"visitor-{len(self._tables)}").visit())
            await asyncio.sleep(VISIT_SECONDS)

    def _seat(self, tasks: asyncio.TaskGroup, playing: Awaitable[None]) -> None:
        async def play() -> None:
            try:
                await playing
            except* RequestError as errors:
                self._ledger.accuse("refusal", repr(errors.exceptions[0]))

        self._tables.append(tasks.create_task(play()))

    async def _try(self, kind: str, fault: Awaitable[None], checker: Checker) -> None:
        ledger, at, games = self._ledger, time.time(), self._games()
        ledger.longest_wait = self._own_lag = 0
        ledger.resume = None
        try:
            await fault
        except TimeoutError as error:
            steps = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
            ledger.accuse("stuck", f"what {kind} waits for did not come: {' > '.join(steps)}")
        if not ledger.violations:
            await checker.until_recovered()
        load = os.getloadavg()[0]
        trial = Trial(kind, at, ledger.longest_wait, games, self._own_lag, load, ledger.resume)
        self._report.trials.append(trial)
        self._on_trial(trial)

    def _players(self, kind: type[Group], name: str) -> Group:
        plan, urls = self._plan, self._deployment.urls
        return kind(urls, self._ledger, f"{plan.seed}-{name}", plan.pause, self._closing)

    def _games(self) -> int:
        """Rooms that are followed and in play."""
        return len({room.id for room in self._ledger.following if room.state.phase == "playing"})

    async def _time_loop(self) -> None:
        while True:
            due = time.monotonic() + 0.02
            await asyncio.sleep(0.02)
            self._own_lag = max(self._own_lag, time.monotonic() - due)
