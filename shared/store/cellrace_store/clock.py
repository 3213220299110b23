"""The time, and the days that it falls on. Times are milliseconds since the epoch."""

import time
from datetime import date, timedelta
from functools import lru_cache

DAY = 86_400_000
CLOSING_DELAY = 3_600_000
# A time that is ahead of Redis's clock runs this much slower, until that clock has caught up.
SLOWING = 0.001
_EPOCH = date(1970, 1, 1)


class SteadyTime:
    """The store's time: Redis's clock, except that it neither goes back nor stands still.

    Between readings it runs by the monotonic clock. Before the first it is the system's time.
    """

    def __init__(self) -> None:
        # How far Redis's clock was behind at the last reading.
        self.ahead = 0
        self._known: tuple[float, float] | None = None

    def now(self) -> int:
        return int(self._exact())

    def follow(self, redis_time: int, asked_at: int) -> None:
        """Take a reading of Redis's clock, which was asked for at `asked_at` by this one."""
        if self._known is not None:
            self._known = (self._exact(), time.monotonic())
            self.ahead = max(0, asked_at - redis_time)
        self.reach(redis_time)

    def reach(self, moment: int) -> None:
        """Move on to a moment that the store has been at, unless that is past already."""
        if self._known is None or moment > self._exact():
            self._known = (moment, time.monotonic())

    def _exact(self) -> float:
        if self._known is None:
            return 1000 * time.time()
        moment, then = self._known
        return moment + 1000 * (time.monotonic() - then) * (1 - SLOWING if self.ahead else 1)


class Clock:
    """A store's time plus an offset, by which tests and the fault harness reach midnight."""

    def __init__(self, offset: int = 0) -> None:
        self.offset = offset
        self.source = SteadyTime()

    def now(self) -> int:
        return self.source.now() + self.offset

    def today(self) -> str:
        return day_of(self.now())

    def open_days(self) -> list[str]:
        """Today, and before it yesterday until that closes."""
        now = self.now()
        return sorted({day_of(now - CLOSING_DELAY), day_of(now)})


def day_of(moment: int) -> str:
    return (_EPOCH + timedelta(days=moment // DAY)).isoformat()


@lru_cache(maxsize=64)
def day_start(day: str) -> int:
    return (date.fromisoformat(day) - _EPOCH).days * DAY


def day_end(day: str) -> int:
    return day_start(day) + DAY


def day_close(day: str) -> int:
    return day_end(day) + CLOSING_DELAY
