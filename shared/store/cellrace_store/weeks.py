"""Weeks, which run from Monday to Sunday, UTC, and times that come round with them."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from cellrace_store.clock import CLOSING_DELAY, DAY, day_of, day_start

WEEK = 7 * DAY


@dataclass(frozen=True)
class Week:
    starts_at: int

    @classmethod
    def of(cls, moment: int) -> Self:
        return cls((moment // DAY - date.fromisoformat(day_of(moment)).weekday()) * DAY)

    @classmethod
    def named(cls, name: str) -> Self:
        """From `YYYY-Www`; anything else raises ValueError."""
        if not re.fullmatch("2[0-9]{3}-W[0-9]{2}", name):
            raise ValueError("a week is written YYYY-Www")
        return cls(day_start(date.fromisoformat(name).isoformat()))

    @property
    def name(self) -> str:
        return date.fromisoformat(self.days[0]).strftime("%G-W%V")

    @property
    def days(self) -> list[str]:
        return [day_of(self.starts_at + ahead * DAY) for ahead in range(7)]

    @property
    def ends_at(self) -> int:
        return self.starts_at + WEEK

    @property
    def frozen_at(self) -> int:
        """When its Sunday closes."""
        return self.ends_at + CLOSING_DELAY


def next_weekly(weekday: int, local_time: str, zone: str, after: int) -> int:
    """The first such moment after that one. A time that the clocks skip comes as much later."""
    local = datetime.fromtimestamp(after / 1000, ZoneInfo(zone))
    day = local.date() + timedelta((weekday - local.isoweekday()) % 7)
    starts = (
        datetime.combine(day + timedelta(ahead), time.fromisoformat(local_time), local.tzinfo)
        for ahead in (0, 7)
    )
    return next(at for start in starts if (at := 1000 * int(start.timestamp())) > after)
