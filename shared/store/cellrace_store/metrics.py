"""The metrics that every service process has, and a histogram cheap enough for a move's path."""

import asyncio
import math
import time
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

import psutil
from prometheus_client import CollectorRegistry, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

# In seconds.
BOUNDS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 5.0, math.inf)
LAG_LOOK_SECONDS = 0.05

REGISTRY = CollectorRegistry()


class Times:
    """How many times fell under each bound. The library's histogram would take a lock for each."""

    __slots__ = ("bounds", "counts", "seconds")

    def __init__(self, bounds: Sequence[float] = BOUNDS) -> None:
        self.bounds = bounds
        self.counts = [0] * len(bounds)
        self.seconds = 0.0

    def observe(self, seconds: float, count: int = 1) -> None:
        self.counts[bisect_left(self.bounds, seconds)] += count
        self.seconds += seconds * count


class Histogram(Collector):
    """Shows `Times` to Prometheus: one for each value of the label, or one if there is no label."""

    def __init__(
        self,
        name: str,
        meaning: str,
        registry: CollectorRegistry,
        label: str | None = None,
        bounds: Sequence[float] = BOUNDS,
    ) -> None:
        self._name, self._meaning, self._bounds = name, meaning, bounds
        self._labels = [label] if label else []
        self._times: dict[str, Times] = {}
        registry.register(self)

    def of(self, value: str = "") -> Times:
        if value not in self._times:
            self._times[value] = Times(self._bounds)
        return self._times[value]

    def collect(self) -> Iterable[Metric]:
        family = HistogramMetricFamily(self._name, self._meaning, labels=self._labels)
        names = [*map(str, self._bounds[:-1]), "+Inf"]
        for value, times in self._times.items():
            if any(times.counts) or not self._labels:
                buckets = list(zip(names, accumulate(times.counts), strict=True))
                family.add_metric([value], buckets, times.seconds)
        yield family


class Usage(Collector):
    """The CPU time and memory of one process."""

    def __init__(self, cpu_seconds: float, resident_bytes: int) -> None:
        self.cpu_seconds, self.resident_bytes = cpu_seconds, resident_bytes

    def collect(self) -> Iterable[Metric]:
        yield CounterMetricFamily("cellrace_cpu_seconds", "User and system time", self.cpu_seconds)
        yield GaugeMetricFamily("cellrace_resident_bytes", "Memory in use", self.resident_bytes)


def own_usage() -> Usage:
    return Usage(time.process_time(), psutil.Process().memory_info().rss)


# Moves travel in batches, so a stage is timed once for a batch and counted for each of its
# commands. Where they wait, the time is that of the command that came first.
STAGES = Histogram(
    "cellrace_move_stage_seconds", "Time in each stage of a move's path", REGISTRY, "stage"
)
LOOP_LAG = Histogram("cellrace_loop_lag_seconds", "How late a timer fires", REGISTRY).of()


async def watch_loop(seconds: float) -> float:
    """Sleep for this long in short naps, and return by how much the worst of them overran."""
    longest, began = 0.0, time.monotonic()
    while (asleep_at := time.monotonic()) < began + seconds:
        await asyncio.sleep(LAG_LOOK_SECONDS)
        lag = max(0.0, time.monotonic() - asleep_at - LAG_LOOK_SECONDS)
        LOOP_LAG.observe(lag)
        longest = max(longest, lag)
    return longest


def quantile(bounds: Sequence[float], counts: Sequence[float], share: float) -> float | None:
    """Estimate it as Prometheus does, from each bucket's own count. None where all are empty."""
    wanted, lower = share * sum(counts), 0.0
    for upper, count in zip(bounds, counts, strict=True):
        if count and wanted <= count:
            return lower if upper == math.inf else lower + (upper - lower) * wanted / count
        wanted, lower = wanted - count, upper
    return None
