"""`cellrace health`: whether a service on this host works, for a container's health check."""

import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Literal

from cellrace.location import LOCATION, Location, run_briefly
from cellrace.running import reachable
from cellrace.settings import FRONT, check_range
from cellrace_store.data.processes import STALE_SECONDS, Processes, new_process_id
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis import marks
from cellrace_store.redis.address import without_secrets
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.durability import any_disk_fault

ANSWER_SECONDS = 4.0


def health(
    service: Literal["gateway", "game", "daily"],
    /,
    *,
    host: str = FRONT.host,
    port: int = FRONT.port,
    location: Location = LOCATION,
) -> int:
    """Exit 0 if a service on this host works, or waits for older ones to stop, and else 1.

    Parameters
    ----------
    service
        A gateway must be ready to carry a move. The others must be reporting to Redis.
    host
        The address that the gateway listens on.
    port
        The port that the gateway listens on.
    """
    check_range("port", port, 1 if service == "gateway" else 0, 65_535)
    if service == "gateway":
        fault = _gateway_fault(reachable(host), port)
    else:
        private = location.private
        fault = run_briefly(_worker_fault(service, private.url if private else str(location.redis)))
    if fault:
        fault = ": ".join(filter(None, [location.disk_fault(), fault]))
        print(f"cellrace: {fault}", file=sys.stderr)
        return 1
    print("healthy")
    return 0


def _gateway_fault(host: str, port: int) -> str | None:
    try:
        with closing(HTTPConnection(host, port, timeout=ANSWER_SECONDS)) as connection:
            connection.request("GET", "/readyz")
            response = connection.getresponse()
            body = response.read(300)
            if response.status == 200 or b'"reason":"upgrade_waits"' in body:
                return None
            return f"the gateway is not ready: {response.status} {body!r}"
    except (OSError, HTTPException, UnicodeError) as error:
        return f"no gateway answers on {host}:{port}: {error!r}"


async def _worker_fault(service: str, url: str) -> str | None:
    try:
        connection = await Connection.open(url)
        try:
            if fault := await any_disk_fault(connection):
                return fault
            await marks.read(connection)
            reports = await Processes(connection).live()
        finally:
            await connection.close()
    except StoreUnavailable as error:
        return f"cannot reach Redis at {without_secrets(url)}: {error}"
    here = _host_of(new_process_id())
    if any(each.service == service and _host_of(each.process) == here for each in reports):
        return None
    return f"no {service} process on this host has reported for {STALE_SECONDS:g} s"


def _host_of(process: str) -> str:
    return process.rsplit("-", 2)[0]
