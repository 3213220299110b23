"""An archive, services, and a cluster or one Redis behind the proxy: all real, on loopback."""

import asyncio
import itertools
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from cellrace_store.clock import Clock
from loadtests.faults.forked import Forked
from loadtests.faults.ledger import Ledger
from loadtests.faults.mutants import MUTANTS
from loadtests.faults.patched import TRAPPED, TRAPS
from loadtests.faults.plan import Plan
from loadtests.faults.proxy import Proxy
from loadtests.faults.replicated import ReplicatedCluster
from loadtests.support.processes import (
    CELLRACE,
    PostgresServer,
    Process,
    RedisServer,
    environment,
    free_port,
)

STOP_SECONDS = 20
WRONG_CALL = 2


@dataclass(eq=False)
class Service:
    kind: str
    name: str
    port: int
    metrics_port: int
    process: subprocess.Popen[bytes] | Forked | None = None

    @property
    def popen(self) -> subprocess.Popen[bytes] | Forked:
        assert self.process is not None
        return self.process

    async def end(self, how: signal.Signals) -> None:
        self.popen.send_signal(how)
        async with asyncio.timeout(STOP_SECONDS):
            while self.popen.poll() is None:
                await asyncio.sleep(0.01)


class Deployment:
    def __init__(self, folder: Path, ledger: Ledger, plan: Plan) -> None:
        self.folder = folder
        self.clock = Clock()
        self.redis = RedisServer(folder / "redis")
        self.proxy = Proxy(self.redis.port)
        self.cluster = ReplicatedCluster(folder / "cluster") if plan.cluster else None
        self.postgres: PostgresServer | None = None
        self.sqlite = folder / "archive.sqlite"
        self.archive_url = f"sqlite:///{self.sqlite}"
        self.services: list[Service] = []
        self._ledger = ledger
        self.plan = plan
        self._stores = ExitStack()
        self._numbers = itertools.count(1)
        for kind in ("gateway", "gateway", "game", "game", "daily"):
            self.add(kind)

    @property
    def urls(self) -> list[str]:
        return [f"http://127.0.0.1:{gateway.port}" for gateway in self.of_kind("gateway")]

    @property
    def redis_url(self) -> str:
        """With no proxy in between."""
        return (self.cluster or self.redis).url

    async def start_stores(self) -> None:
        if self.cluster:
            self._stores.callback(self.cluster.close)
            await self.cluster.start()
        else:
            self._stores.enter_context(self.redis)
        if self.plan.archive == "postgresql":
            self.postgres = self._stores.enter_context(PostgresServer(self.folder / "postgres"))
            self.archive_url = self.postgres.new_database()

    def trap(self, step: str) -> Path:
        """End the archiver when it has next made this step. The file goes when it has."""
        trap = self.folder / TRAPS / step
        trap.parent.mkdir(exist_ok=True)
        trap.touch()
        return trap

    def trapped(self) -> Counter[str]:
        """How often the archiver was ended after each step."""
        return Counter(path.stem for path in self.folder.glob(f"{TRAPS}/*.*"))

    def of_kind(self, kind: str) -> list[Service]:
        return [service for service in self.services if service.kind == kind]

    def add(self, kind: str) -> Service:
        """A new service, not yet started."""
        self.services.append(
            Service(kind, f"{kind}-{next(self._numbers)}", free_port(), free_port())
        )
        return self.services[-1]

    async def start(self, service: Service) -> None:
        plan, command = self.plan, [*CELLRACE, service.kind]
        mutant = [plan.mutant] if plan.mutant and MUTANTS[plan.mutant][0] == service.kind else []
        if mutant or service.kind == "daily":
            command = [sys.executable, "-m", "loadtests.faults.patched", service.kind, *mutant]
        variables = environment(
            redis=self.cluster.url if self.cluster else await self.proxy.url_for(service.name),
            port=service.port,
            metrics=f"127.0.0.1:{service.metrics_port}",
            rate_limits="off",
            par_seconds=0.05,
            clock_offset=self.clock.offset / 1000,
            countdown=plan.countdown,
            archive_linger=plan.linger,
            archive=self.archive_url,
        )
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        log = self.folder / f"{service.name}.log"
        if plan.forked:
            service.process = Forked([service.kind, *mutant], log, variables)
        else:
            process = Process(command, log, variables)
            process.start()
            service.process = process.popen

    async def stop(self, service: Service) -> None:
        try:
            await service.end(signal.SIGTERM)
        except TimeoutError:
            self._ledger.accuse("crash", f"{service.name} outlived SIGTERM by {STOP_SECONDS} s")
        await self.kill(service)

    async def kill(self, service: Service) -> None:
        await service.end(signal.SIGKILL)

    async def start_all_at(self, moment: int) -> None:
        """Stop the services that run, and start all with their clocks at `moment`."""
        await asyncio.gather(*(self.stop(each) for each in self.services if each.process))
        self._ledger.outages.append((self.clock.now(), moment))
        self.clock.offset = moment - time.time_ns() // 1_000_000
        for service in self.services:
            await self.start(service)

    async def revive(self) -> None:
        """Start what has ended by itself, which only a trap or a start without Redis may do."""
        for service in self.services:
            if (status := service.popen.poll()) is not None:
                if status not in (WRONG_CALL, TRAPPED):
                    self._ledger.accuse("crash", f"{service.name} ended with status {status}")
                await self.start(service)

    async def close(self) -> None:
        await asyncio.gather(*(self.kill(each) for each in self.services if each.process))
        await self.proxy.close()
        self._stores.close()
