"""Whether Redis keeps what it has acknowledged, and has room for more."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field

from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection, info_of
from cellrace_store.redis.link import DISK_FAULT, Link
from cellrace_store.redis.replicas import replicas_in_sync

DURABLE_SETTINGS = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
# What writes free lets a full Redis sway about its limit.
FULL = 0.95


@dataclass
class Durability:
    """Under the `risks` an acknowledged move can be lost. The `unknown` settings are not shown.

    `refusals` say why Redis takes no writes, or soon will not. `awaited` is the most replicas that
    a write waits for, and `spare` the most that a primary has beyond those.
    """

    risks: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    awaited: int = 0
    spare: int = 0
    takes_writes: bool = True

    @property
    def doubt(self) -> str:
        wanted = ", ".join(f"{name} {DURABLE_SETTINGS[name]}" for name in self.unknown)
        return f"Redis refuses CONFIG GET, so its durability is unknown: see that it has {wanted}"


async def durability_of(connection: Connection, flags: Collection[int | None] = ()) -> Durability:
    """`flags` are the running services' `--replicas`. With none, the connection's own counts."""
    found, risks, unknown, refusals = Durability(), set(), set(), set()
    for node in await connection.nodes():
        with closing(await connection.link(node)) as link:
            info = await info_of(link)
            settings = await _settings(link, info)
            fault = await disk_fault(link)
        for name, wanted in DURABLE_SETTINGS.items():
            if settings.get(name) is None:
                unknown.add(name)
            elif settings[name] != wanted:
                risks.add(f"{name} is {settings[name]}, not {wanted}")
        used = int(info.get("used_memory", 0)) - int(info.get("mem_not_counted_for_evict", 0))
        if 0 < FULL * (most := int(info.get("maxmemory", 0))) <= used:
            refusals.add(f"is full: it uses {used / 2**20:,.1f} of {most / 2**20:,.1f} MiB")
        in_sync, most = replicas_in_sync(" ".join(info.values())), connection.replicas.most_of(node)
        awaited = max(most if n is None else n for n in flags or [connection.replicas.given])
        if fault or info.get("role") == "slave":
            refusals.add(fault.removeprefix("Redis ") or "is a replica, which takes no writes")
            found.takes_writes = False
        elif in_sync < awaited:
            where = f"at {node[0]}:{node[1]} " if node else ""
            refusals.add(
                f"{where}has too few replicas, so nothing there is acknowledged: "
                f"{in_sync} in sync, and writes wait for {awaited}. If the others are gone "
                f"for good, restart the services with --replicas {in_sync}"
            )
        found.awaited = max(found.awaited, awaited)
        found.spare = max(found.spare, in_sync - awaited)
    found.risks, found.unknown, found.refusals = sorted(risks), sorted(unknown), sorted(refusals)
    return found


async def disk_fault(link: Link) -> str:
    """Why the node cannot write to its disk, or nothing. It then refuses even a PING."""
    try:
        await link.call("PING")
    except StoreUnavailable as error:
        return str(error) if DISK_FAULT in str(error) else ""
    return ""


async def any_disk_fault(connection: Connection) -> str:
    for node in connection.topology.primaries:
        with closing(await connection.link(node)) as link:
            if fault := await disk_fault(link):
                return fault
    return ""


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
