"""The time, and the days that it falls on. Times are milliseconds since the epoch."""

import time
from datetime import date, timedelta
from functools import lru_cache

DAY = 86_400_000
CLOSING_DELAY = 3_600_000
_EPOCH = date(1970, 1, 1)


class Clock:
    """The system's time plus an offset, by which tests and the fault harness reach midnight."""

    def __init__(self, offset: int = 0) -> None:
        self.offset = offset

    def now(self) -> int:
        return time.time_ns() // 1_000_000 + self.offset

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
