"""The settings that several commands share."""

import ipaddress
import math
import re
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Annotated, Literal

from cyclopts import Parameter

from cellrace.errors import UsageError
from cellrace.site_settings import SiteSettings
from cellrace_store.clock import DAY, Clock
from cellrace_store.keys import MAX_PARTITIONS
from cellrace_store.lifetimes import Lifetimes


def check_range(flag: str, value: float, least: float, most: float) -> None:
    if not (math.isfinite(value) and least <= value <= most):
        raise UsageError(f"--{flag} must be from {least:g} to {most:g}, not {value:g}")


def required_archive(url: str | None) -> str:
    if not url:
        raise UsageError(
            "with --redis, add --archive postgresql://USER:PASSWORD@HOST/DATABASE, "
            "or on one machine --archive sqlite:////a/lasting/folder/archive.sqlite"
        )
    return url


def minutes_of(heats: str) -> tuple[int, ...]:
    """The times of `--heats` as minutes of the UTC day, in order."""
    words = heats.replace(",", " ").lower().split()
    if words == ["none"]:
        return ()
    try:
        times = [datetime.strptime(word, "%H:%M") for word in words or [""]]
    except ValueError:
        raise UsageError(
            f"--heats takes times in UTC such as 12:00,19:00, or none, not {heats!r}"
        ) from None
    return tuple(sorted({60 * time.hour + time.minute for time in times}))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Common:
    """
    Parameters
    ----------
    archive
        The URL of the PostgreSQL or SQLite that keeps history. --redis needs one.
    partitions
        Command streams to spread rooms over. A new store has 4, and the count only grows.
    replicas
        How many replicas must have a write. By default, the most that its primary has had.
    game_days
        How long an unranked game is kept after its last command.
    idle_days
        How long an empty lobby, or a guest with no game, is kept.
    heats
        When a live event on today's deal is held: times in UTC with commas between, or none.
    log_format
        Log lines as text or as JSON.
    log_level
        The least serious log lines to show.
    """

    archive: str | None = None
    partitions: int | None = None
    replicas: int | None = None
    game_days: float = 90
    idle_days: float = 7
    heats: str = "12:00,19:00"
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    # Seconds added to the clock, by which the fault harness reaches midnight.
    clock_offset: Annotated[float, Parameter(show=False)] = 0
    # Seconds from everyone being ready to the deal, which tests shorten.
    countdown: Annotated[float, Parameter(show=False)] = 3
    # Seconds for which what has ended stays in Redis after it is archived.
    archive_linger: Annotated[float, Parameter(show=False)] = Lifetimes.linger / 1000
    # The supervisor's process id: a service ends when that is no longer its parent.
    parent: Annotated[int | None, Parameter(show=False)] = None

    def check(self) -> None:
        if self.partitions is not None:
            check_range("partitions", self.partitions, 1, MAX_PARTITIONS)
        check_range("replicas", self.replicas or 0, 0, 100)
        check_range("game-days", self.game_days, 0.00001, 36_500)
        check_range("idle-days", self.idle_days, 0.00001, 36_500)
        check_range("clock-offset", self.clock_offset, -1e9, 1e9)
        check_range("countdown", self.countdown, 0, 60)
        check_range("archive-linger", self.archive_linger, 0, 86_400)
        minutes_of(self.heats)

    @property
    def clock(self) -> Clock:
        return Clock(round(1000 * self.clock_offset))

    @property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(
            round(self.game_days * DAY),
            round(self.idle_days * DAY),
            round(1000 * self.archive_linger),
        )


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Front:
    """
    Parameters
    ----------
    host
        The address to listen on.
    port
        The port to listen on; 0 takes a free one.
    rate_limits
        off lifts the limits on rates and connections, for load tests.
    proxies
        Addresses or networks, with commas between, whose X-Forwarded-For is believed.
    metrics
        HOST:PORT at which to serve /metrics, for Prometheus alone. By default, nowhere.
    """

    host: str = "127.0.0.1"
    port: int = 8000
    rate_limits: Literal["on", "off"] = "on"
    proxies: str = ""
    metrics: str = ""

    def check(self) -> None:
        check_range("port", self.port, 0, 65_535)
        self.metrics_address()
        for proxy in self.proxy_list:
            try:
                ipaddress.ip_network(proxy)
            except ValueError as error:
                raise UsageError(f"--proxies: {error}") from None

    def metrics_address(self) -> tuple[str, int] | None:
        if not self.metrics.strip():
            return None
        found = re.fullmatch(r"(?:\[(.+)\]|([^:/]+)):([0-9]{1,5})", self.metrics.strip())
        if not found or int(found[3]) > 65_535:
            raise UsageError(
                f"--metrics takes HOST:PORT, as in 127.0.0.1:9100, not {self.metrics!r}"
            )
        return found[1] or found[2], int(found[3])

    @property
    def proxy_list(self) -> list[str]:
        return self.proxies.replace(",", " ").split()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Solving:
    """
    Parameters
    ----------
    solvers
        A game worker's processes for hints and bots. By default, half of the cores.
    par_seconds
        How long the par of each day's deal is searched for.
    """

    solvers: int | None = None
    par_seconds: float = 10

    def check(self) -> None:
        if self.solvers is not None:
            check_range("solvers", self.solvers, 1, 64)
        check_range("par-seconds", self.par_seconds, 0.01, 600)


COMMON, FRONT, SOLVING = Common(), Front(), Solving()


def as_environment(*groups: Common | Front | SiteSettings | Solving) -> dict[str, str]:
    """The variables that give a child process these settings."""
    values = {field.name: getattr(group, field.name) for group in groups for field in fields(group)}
    return {
        f"CELLRACE_{name.upper()}": " ".join(value) if isinstance(value, tuple) else str(value)
        for name, value in values.items()
        if value not in (None, ())
    }
