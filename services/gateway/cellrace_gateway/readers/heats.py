"""The daily's heats. One has no log until somebody enters it, and is known by its time alone."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache

from cellrace_store.clock import DAY
from cellrace_store.schema.event_log import Terms


@lru_cache(1)
def coming_heats(minutes: tuple[int, ...], now: int) -> Mapping[str, Terms]:
    """The heats of the next 24 hours, by id. `minutes` count from midnight, UTC."""
    moments = (now // DAY * DAY + 60_000 * minute for minute in minutes)
    heats = {}
    for at in sorted(at if at > now else at + DAY for at in moments):
        start = datetime.fromtimestamp(at // 1000, UTC)
        title = f"Daily heat at {start:%H:%M} UTC"
        heats[f"0-e-{start:%Y%m%d%H%M}"] = Terms(
            title, "live", "daily", [], starts_at=at, listed=True
        )
    return heats
