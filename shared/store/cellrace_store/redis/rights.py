"""Whether Redis's user may do what the services need. Without that they would wait in silence."""

import json
import re

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

_KEY = keys.PartitionKeys(0).state
# Each right, and calls that need it: some of each kind, and all on the path of a move.
NEEDED = {
    "+@read": ["GET _", "HMGET _ f", "ZRANGE _ 0 0", "XRANGE _ - +", "XLEN _"],
    "+@write": ["SET _ v", "APPEND _ v", "HSET _ f v", "ZADD _ 0 m", "XADD _ * f v", "DEL _"],
    "+@pubsub and the channels &cr:*": ["SSUBSCRIBE _", "SPUBLISH _ m"],
    "+@scripting": ["EVALSHA s 0"],
    "+ping": ["PING"],
    "+time": ["TIME"],
}


async def check_rights(connection: Connection) -> None:
    asked = [(right, call.replace("_", _KEY).split()) for right in NEEDED for call in NEEDED[right]]
    if any(map(connection.replicas.awaited, connection.topology.primaries)):
        asked.append(("+wait", ["WAIT", "1", "1"]))
    allowed = await lua.may(connection, _KEY, calls=json.dumps([call for _, call in asked]))
    missing: dict[str, list[str]] = {}
    for (right, call), is_allowed in zip(asked, allowed, strict=True):
        if not is_allowed:
            missing.setdefault(right, []).append(call[0])
    if missing:
        raise _lacking(
            "; ".join(f"{right} (for {', '.join(calls)})" for right, calls in missing.items())
        )


def check_denial(error: StoreUnavailable) -> None:
    """Raise `StoreUnusable` with the missing right, where that is why Redis refused."""
    if denied := re.search(r"no permissions to run the '([\w|]+)'", str(error)):
        raise _lacking(f"+{denied[1]}") from None
    if denied := re.search(r"no permissions to access .*?(key|channel)", str(error), re.IGNORECASE):
        raise _lacking("the keys ~cr:*" if denied[1] == "key" else "its channels") from None


def _lacking(rights: str) -> StoreUnusable:
    return StoreUnusable(
        f"Redis's user lacks a right: give it {rights}. docs/hosts/redis.md has the whole ACL"
    )
