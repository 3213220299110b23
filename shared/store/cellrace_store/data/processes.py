"""Each service process's metrics, kept in Redis so that any gateway can serve them all."""

import asyncio
import os
import re
import socket
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.format import FORMAT
from cellrace_store.redis.connection import Connection

REPORT_SECONDS = 2.0
STALE_SECONDS = 7.0


class ProcessReport(msgspec.Struct, array_like=True):
    """`metrics` is Prometheus text, and `at` the system's time in seconds.

    A process that `is_waiting` does no work until the store has been upgraded to its `format`.
    """

    service: str
    process: str
    at: float
    metrics: bytes
    format: int = 1
    is_waiting: bool = False
    replicas: int = 0


def new_process_id() -> str:
    host = re.sub(r"[^\w-]", "", socket.gethostname().partition(".")[0])[:12]
    return f"{host}-{os.getpid()}-{keys.random_id(4)}"


class Processes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed
        self._replicas = connection.replicas

    async def keep_reporting(
        self, service: str, process: str, metrics: Callable[[], bytes], is_waiting: bool = False
    ) -> None:
        try:
            # Where nobody asks for the metrics, nothing else would delete those of dead processes.
            with suppress(StoreUnavailable):
                await self.live()
            while True:
                terms = (FORMAT, is_waiting, self._replicas)
                report = msgspec.msgpack.encode(
                    ProcessReport(service, process, time.time(), metrics(), *terms)
                )
                with suppress(StoreUnavailable):
                    await self._connection.run("report", [keys.PROCESSES], process, report)
                await asyncio.sleep(REPORT_SECONDS)
        finally:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(0.5):
                    await self._connection.call("HDEL", keys.PROCESSES, process)

    async def live(self) -> list[ProcessReport]:
        """The recent reports. Those of dead processes are deleted on the way."""
        stored = await self._connection.call("HVALS", keys.PROCESSES)
        reports = [msgspec.msgpack.decode(report, type=ProcessReport) for report in stored]
        oldest = time.time() - STALE_SECONDS
        if dead := [report.process for report in reports if report.at < oldest]:
            with suppress(StoreUnavailable):
                await self._connection.call("HDEL", keys.PROCESSES, *dead)
        live = [report for report in reports if report.at >= oldest]
        return sorted(live, key=lambda report: (report.service, report.process))
