"""The gateway's metrics, and the page that shows those of every process."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import sub

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from cellrace_store.data.processes import ProcessReport, Traffic
from cellrace_store.metrics import BOUNDS, Histogram

REGISTRY = CollectorRegistry()

CONNECTIONS = Gauge("cellrace_connections", "Open WebSockets", registry=REGISTRY)
FOLLOWED_ROOMS = Gauge("cellrace_followed_rooms", "Rooms followed here", registry=REGISTRY)
REFUSALS = Counter("cellrace_refusals", "Refusals and errors", ["code"], registry=REGISTRY)
DROPPED = Counter(
    "cellrace_dropped_connections", "WebSockets closed by a limit", ["code"], registry=REGISTRY
)
HEAVY_QUEUE = Gauge(
    "cellrace_heavy_queue", "Exports, imports and pictures that run or wait", registry=REGISTRY
)
PROBLEMS = Gauge(
    "cellrace_problems", "What `cellrace status` finds wrong", ["kind"], registry=REGISTRY
)
LAST_BACKUP = Gauge(
    "cellrace_last_backup_timestamp_seconds", "Its moment, or 0 if there is none", registry=REGISTRY
)
ACKNOWLEDGEMENTS = Histogram(
    "cellrace_acknowledgement_seconds",
    "From a `play` to its `played`",
    REGISTRY,
    bounds=sorted([*BOUNDS, 0.003, 0.0075, 0.015, 0.03, 0.075]),
).of()
ROUTES = Histogram(
    "cellrace_request_seconds",
    "Time to answer an HTTP request, or a socket's request that is no move",
    REGISTRY,
    "route",
    bounds=(0.002, 0.01, 0.05, 0.2, 1.0, 5.0, math.inf),
)

_FAMILY = re.compile(rb"(# HELP (\S+) .*\n# TYPE .*\n)((?:[^#\n].*\n)*)")
_WITH_LABELS = re.compile(rb"\} (?=\S+$)", re.MULTILINE)
_WITHOUT_LABELS = re.compile(rb"^(\w+) ", re.MULTILINE)


class _Moves(Collector):
    def collect(self) -> Iterable[Metric]:
        meaning = "Commands acknowledged to their senders"
        yield CounterMetricFamily("cellrace_moves", meaning, sum(ACKNOWLEDGEMENTS.counts))


REGISTRY.register(_Moves())


def open_connections() -> int:
    return int(next(iter(CONNECTIONS.collect())).samples[0].value)


def traffic() -> Iterator[Traffic]:
    """Each item has the open sockets, and the moves acknowledged since the item before it."""
    counted = [0] * len(ACKNOWLEDGEMENTS.counts)
    while True:
        moves = list(map(sub, ACKNOWLEDGEMENTS.counts, counted))
        counted = [*ACKNOWLEDGEMENTS.counts]
        yield Traffic(open_connections(), [*ACKNOWLEDGEMENTS.bounds], moves)


def exposition(reports: list[ProcessReport]) -> bytes:
    """Prometheus text, with each sample labelled by its service and process.

    The labels are put into the text, because the library's parser would hold up moves for long.
    """
    families: dict[bytes, list[bytes]] = {}
    for report in reports:
        labels = f'service="{report.service}",process="{report.process}"'.encode()
        for head, name, samples in _FAMILY.findall(report.metrics):
            if not name.endswith(b"_created"):
                labelled = _WITH_LABELS.sub(b",%s} " % labels, samples)
                labelled = _WITHOUT_LABELS.sub(rb"\1{%s} " % labels, labelled)
                families.setdefault(name, [head]).append(labelled)
    return b"".join(chain.from_iterable(families.values()))
