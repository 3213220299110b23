"""Each service process's metrics, kept in Redis so that any gateway can serve them all."""

import asyncio
import os
import re
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from importlib.metadata import version

import msgspec
from prometheus_client import generate_latest

from cellrace_protocol.ids import ProcessId
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.format import FORMAT
from cellrace_store.metrics import REGISTRY, Usage, own_usage, watch_loop
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection, info_of

REPORT_SECONDS = 2.0
STALE_SECONDS = 7.0
VERSION = version("cellrace")
# A report has this for `replicas` where its process waits for all that a primary has had.
ALL_REPLICAS = -1


class Traffic(msgspec.Struct, array_like=True):
    """A gateway's open sockets, and how many moves it has acknowledged within each time bound."""

    connections: int
    bounds: list[float]
    moves: list[int]


class Vitals(msgspec.Struct, array_like=True):
    """How a process has fared in the `seconds` since its report before this one."""

    seconds: float
    cores: float
    resident_bytes: int
    longest_lag: float
    traffic: Traffic | None


class ProcessReport(msgspec.Struct, array_like=True):
    """`metrics` is Prometheus text, and `at` the store's time in seconds.

    A process that `is_waiting` does no work until the store has been upgraded to its `format`.
    """

    service: str
    process: ProcessId
    at: float
    metrics: bytes
    format: int = 1
    is_waiting: bool = False
    replicas: int = 0
    version: str = "0.1.0"
    vitals: Vitals | None = None


def new_process_id() -> ProcessId:
    host = re.sub(r"[^\w-]", "", socket.gethostname().partition(".")[0])[:12]
    return ProcessId(f"{host}-{os.getpid()}-{keys.random_id(4)}")


def common_metrics(usage: Usage) -> bytes:
    return generate_latest(REGISTRY) + generate_latest(usage)


class Processes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed

    async def keep_reporting(
        self,
        service: str,
        process: ProcessId,
        metrics: Callable[[], bytes],
        is_waiting: bool = False,
        traffic: Callable[[], Traffic | None] = lambda: None,
    ) -> None:
        """Report until cancelled. Each call of `traffic` gives what is new since the last."""
        try:
            # Where nobody asks for the metrics, nothing else would delete those of dead processes.
            with suppress(StoreUnavailable):
                await self.live()
            given = self._connection.replicas.given
            terms = (FORMAT, is_waiting, ALL_REPLICAS if given is None else given, VERSION)
            usage, vitals = own_usage(), None
            while True:
                began, at = time.monotonic(), self._connection.time.now() / 1000
                text = metrics() + common_metrics(usage)
                report = msgspec.msgpack.encode(
                    ProcessReport(service, process, at, text, *terms, vitals)
                )
                with suppress(StoreUnavailable):
                    await lua.report(
                        self._connection, keys.PROCESSES, process=process, report=report
                    )
                lag = await watch_loop(REPORT_SECONDS)
                before, usage, seconds = usage, own_usage(), time.monotonic() - began
                cores = (usage.cpu_seconds - before.cpu_seconds) / seconds
                vitals = Vitals(seconds, cores, usage.resident_bytes, lag, traffic())
        finally:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(0.5):
                    await self._connection.call("HDEL", keys.PROCESSES, process)

    async def of_redis(self) -> list[ProcessReport]:
        """A report for each Redis primary, with its CPU time and memory."""
        reports = []
        for node in self._connection.topology.primaries:
            with closing(await self._connection.link(node)) as link:
                info = await info_of(link)
            cpu = float(info.get("used_cpu_sys", 0)) + float(info.get("used_cpu_user", 0))
            text = generate_latest(Usage(cpu, int(info.get("used_memory_rss", 0))))
            name = ProcessId(f"{node[0]}:{node[1]}" if node else "redis")
            reports.append(ProcessReport("redis", name, self._connection.time.now() / 1000, text))
        return reports

    async def live(self) -> list[ProcessReport]:
        """The recent reports. Those of dead processes are deleted on the way."""
        stored = await self._connection.call("HVALS", keys.PROCESSES)
        reports = [msgspec.msgpack.decode(report, type=ProcessReport) for report in stored]
        oldest = self._connection.time.now() / 1000 - STALE_SECONDS
        if dead := [report.process for report in reports if report.at < oldest]:
            with suppress(StoreUnavailable):
                await self._connection.call("HDEL", keys.PROCESSES, *dead)
        live = [report for report in reports if report.at >= oldest]
        return sorted(live, key=lambda report: (report.service, report.process))
