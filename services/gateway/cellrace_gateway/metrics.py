"""The gateway's metrics, and the page that shows those of every process."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from cellrace_store.data.processes import ProcessReport

REGISTRY = CollectorRegistry()

CONNECTIONS = Gauge("cellrace_connections", "Open WebSockets", registry=REGISTRY)
FOLLOWED_ROOMS = Gauge("cellrace_followed_rooms", "Rooms followed here", registry=REGISTRY)
REFUSALS = Counter("cellrace_refusals", "Refusals and errors", ["code"], registry=REGISTRY)
DROPPED = Counter(
    "cellrace_dropped_connections", "WebSockets closed by a limit", ["code"], registry=REGISTRY
)
PROBLEMS = Gauge(
    "cellrace_problems", "What `cellrace status` finds wrong", ["kind"], registry=REGISTRY
)
LAST_BACKUP = Gauge(
    "cellrace_last_backup_timestamp_seconds", "Its moment, or 0 if there is none", registry=REGISTRY
)


class _Acknowledgements(Collector):
    """The library's counter and histogram take locks, which is too costly for each move."""

    BOUNDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, 1.0, 5.0, math.inf)

    def __init__(self) -> None:
        self._counts = [0] * len(self.BOUNDS)
        self._seconds = 0.0

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(self.BOUNDS, seconds)] += 1
        self._seconds += seconds

    def collect(self) -> Iterable[Metric]:
        names = [*map(str, self.BOUNDS[:-1]), "+Inf"]
        yield CounterMetricFamily(
            "cellrace_moves", "Commands acknowledged to their senders", sum(self._counts)
        )
        yield HistogramMetricFamily(
            "cellrace_acknowledgement_seconds",
            "From a `play` to its `played`",
            list(zip(names, accumulate(self._counts), strict=True)),
            self._seconds,
        )


ACKNOWLEDGEMENTS = _Acknowledgements()
REGISTRY.register(ACKNOWLEDGEMENTS)


class _Merged(Collector):
    def __init__(self, reports: list[ProcessReport]) -> None:
        self._reports = reports

    def collect(self) -> Iterable[Metric]:
        merged: dict[str, Metric] = {}
        for report in self._reports:
            labels = {"service": report.service, "process": report.process}
            for family in text_string_to_metric_families(report.metrics.decode()):
                if not family.name.endswith("_created"):
                    blank = Metric(family.name, family.documentation, family.type)
                    merged.setdefault(family.name, blank).samples += [
                        sample._replace(labels=sample.labels | labels) for sample in family.samples
                    ]
        return merged.values()


def exposition(reports: list[ProcessReport]) -> bytes:
    """Prometheus text, with each sample labelled by its service and process."""
    return generate_latest(_Merged(reports))
