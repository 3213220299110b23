"""Whether Redis keeps what it has acknowledged, and has room for more."""

import re
from contextlib import closing
from dataclasses import dataclass, field

from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection, info_of
from cellrace_store.redis.link import Link

DURABLE_SETTINGS = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
# What writes free lets a full Redis sway about its limit.
FULL = 0.95
SILENT_REPLICA_SECONDS = 1


@dataclass
class Durability:
    """Under the `risks` an acknowledged move can be lost. The `unknown` settings are not shown.

    `refusals` say why Redis takes no writes, or soon will not.
    """

    risks: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    most_replicas: int = 0

    @property
    def doubt(self) -> str:
        wanted = ", ".join(f"{name} {DURABLE_SETTINGS[name]}" for name in self.unknown)
        return f"Redis refuses CONFIG GET, so its durability is unknown: see that it has {wanted}"


async def durability_of(connection: Connection, replicas: int = 0) -> Durability:
    """`replicas` is the number that the services wait for."""
    risks, unknown, refusals, most_replicas = set(), set(), set(), 0
    for node in await connection.nodes():
        with closing(await connection.link(node)) as link:
            info = await info_of(link)
            settings = await _settings(link, info)
        for name, wanted in DURABLE_SETTINGS.items():
            if settings.get(name) is None:
                unknown.add(name)
            elif settings[name] != wanted:
                risks.add(f"{name} is {settings[name]}, not {wanted}")
        used = int(info.get("used_memory", 0)) - int(info.get("mem_not_counted_for_evict", 0))
        if 0 < FULL * (most := int(info.get("maxmemory", 0))) <= used:
            refusals.add(f"is full: it uses {used / 2**20:,.1f} of {most / 2**20:,.1f} MiB")
        if info.get("aof_last_write_status", "ok") != "ok":
            refusals.add("cannot write its append-only file: its disk may be full")
        if info.get("role") == "slave":
            refusals.add("is a replica, which takes no writes")
        elif (in_sync := _replicas_in_sync(info)) < replicas:
            where = f"at {node[0]}:{node[1]} " if node else ""
            refusals.add(
                f"{where}has too few replicas, so nothing there is acknowledged: "
                f"{in_sync} in sync, and --replicas is {replicas}"
            )
        most_replicas = max(most_replicas, _replicas_in_sync(info))
    return Durability(sorted(risks), sorted(unknown), sorted(refusals), most_replicas)


def _replicas_in_sync(info: dict[str, str]) -> int:
    """A replica reports each second. One that hangs stays connected for a minute."""
    lines = (info.get(f"slave{n}", "") for n in range(int(info.get("connected_slaves", 0))))
    found = (re.search(r"state=online.*lag=(\d+)", line) for line in lines)
    return sum(int(each[1]) <= SILENT_REPLICA_SECONDS for each in found if each)


async def _settings(link: Link, info: dict[str, str]) -> dict[str, str | None]:
    """Where CONFIG is denied or renamed, INFO still tells two of them."""
    try:
        flat = [part.decode() for part in await link.call("CONFIG", "GET", *DURABLE_SETTINGS)]
    except StoreUnavailable:
        if link.is_closed:
            raise
        flat = []
    told = {
        "appendonly": {"0": "no", "1": "yes"}.get(info.get("aof_enabled", "")),
        "maxmemory-policy": info.get("maxmemory_policy"),
    }
    return told | dict(zip(flat[::2], flat[1::2], strict=True))
