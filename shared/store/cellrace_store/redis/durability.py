"""Whether Redis keeps what it has acknowledged."""

from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection

DURABLE_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


async def risks(connection: Connection) -> list[str]:
    """Each setting of Redis under which an acknowledged move could be lost."""
    found = set()
    for node in await connection.nodes():
        link = await connection.link(node)
        try:
            for name, wanted in DURABLE_SETTINGS.items():
                value = (await link.call("CONFIG", "GET", name))[1].decode()
                if value != wanted:
                    found.add(f"{name} is {value}, not {wanted}")
        except (StoreUnavailable, IndexError):
            found.add("its settings cannot be read (CONFIG GET)")
        finally:
            link.close()
    return sorted(found)
