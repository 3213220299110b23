"""Who is in a club, which decides who may see its events."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection


async def is_member(connection: Connection, club: str, player: str | None) -> bool:
    if player is None or not keys.is_club_id(club):
        return False
    return await connection.call("HGET", keys.club_members(club), player) is not None
