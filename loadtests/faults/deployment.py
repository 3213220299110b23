"""A Redis, and services that reach it through the proxy, each a real process on loopback."""

import asyncio
import itertools
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from cellrace_store.clock import Clock
from loadtests.faults.ledger import Ledger
from loadtests.faults.mutants import MUTANTS
from loadtests.faults.proxy import Proxy
from loadtests.processes import CELLRACE, Process, RedisServer, environment, free_port

STOP_SECONDS = 20
WRONG_CALL = 2


@dataclass(eq=False)
class Service:
    kind: str
    name: str
    port: int
    process: Process | None = None

    @property
    def popen(self) -> "subprocess.Popen[bytes]":
        assert self.process is not None
        return self.process.popen


class Deployment:
    def __init__(self, folder: Path, ledger: Ledger, mutant: str | None) -> None:
        self.folder = folder
        self.clock = Clock()
        self.redis = RedisServer(folder / "redis")
        self.proxy = Proxy(self.redis.port)
        self.services: list[Service] = []
        self._ledger = ledger
        self._mutant = mutant
        self._numbers = itertools.count(1)
        for kind in ("gateway", "gateway", "game", "game", "daily"):
            self.add(kind)

    @property
    def urls(self) -> list[str]:
        return [f"http://127.0.0.1:{gateway.port}" for gateway in self.of_kind("gateway")]

    def of_kind(self, kind: str) -> list[Service]:
        return [service for service in self.services if service.kind == kind]

    def add(self, kind: str) -> Service:
        """A new service, not yet started."""
        self.services.append(Service(kind, f"{kind}-{next(self._numbers)}", free_port()))
        return self.services[-1]

    async def start(self, service: Service) -> None:
        command, mutant = list(CELLRACE), self._mutant
        if mutant and MUTANTS[mutant][0] == service.kind:
            command = [sys.executable, "-m", "loadtests.faults.mutants", mutant]
        variables = environment(
            redis=await self.proxy.url_for(service.name),
            port=service.port,
            rate_limits="off",
            par_seconds=0.05,
            clock_offset=self.clock.offset / 1000,
        )
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        log = self.folder / f"{service.name}.log"
        process = Process([*command, service.kind], log, variables)
        process.start()
        service.process = process

    async def stop(self, service: Service) -> None:
        """SIGTERM."""
        service.popen.terminate()
        try:
            await asyncio.to_thread(service.popen.wait, STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._ledger.accuse("crash", f"{service.name} outlived SIGTERM by {STOP_SECONDS} s")
        await self.kill(service)

    async def kill(self, service: Service) -> None:
        """SIGKILL."""
        service.popen.kill()
        await asyncio.to_thread(service.popen.wait)

    async def start_all_at(self, moment: int) -> None:
        """Stop the services that run, and start all with their clocks at `moment`."""
        await asyncio.gather(*(self.stop(each) for each in self.services if each.process))
        self.clock.offset = moment - time.time_ns() // 1_000_000
        for service in self.services:
            await self.start(service)

    async def revive(self) -> None:
        """Start what has ended by itself, which only a start without Redis may do."""
        for service in self.services:
            if (status := service.popen.poll()) is not None:
                if status != WRONG_CALL:
                    self._ledger.accuse("crash", f"{service.name} ended with status {status}")
                await self.start(service)

    async def close(self) -> None:
        await asyncio.gather(*(self.kill(each) for each in self.services if each.process))
        await self.proxy.close()
