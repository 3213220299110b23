"""Each service process's metrics, kept in Redis so that any gateway can serve them all."""

import asyncio
import os
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version

import msgspec

from cellrace_protocol.ids import ProcessId
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.format import FORMAT
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

REPORT_SECONDS = 2.0
STALE_SECONDS = 7.0
VERSION = version("cellrace")
# A report has this for `replicas` where its process waits for all that a primary has had.
ALL_REPLICAS = -1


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


def new_process_id() -> ProcessId:
    host = re.sub(r"[^\w-]", "", socket.gethostname().partition(".")[0])[:12]
    return ProcessId(f"{host}-{os.getpid()}-{keys.random_id(4)}")


class Processes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed

    async def keep_reporting(
        self,
        service: str,
        process: ProcessId,
        metrics: Callable[[], bytes],
        is_waiting: bool = False,
    ) -> None:
        try:
            # Where nobody asks for the metrics, nothing else would delete those of dead processes.
            with suppress(StoreUnavailable):
                await self.live()
            given = self._connection.replicas.given
            terms = (FORMAT, is_waiting, ALL_REPLICAS if given is None else given, VERSION)
            while True:
                at = self._connection.time.now() / 1000
                report = msgspec.msgpack.encode(
                    ProcessReport(service, process, at, metrics(), *terms)
                )
                with suppress(StoreUnavailable):
                    await lua.report(
                        self._connection, keys.PROCESSES, process=process, report=report
                    )
                await asyncio.sleep(REPORT_SECONDS)
        finally:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(0.5):
                    await self._connection.call("HDEL", keys.PROCESSES, process)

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
