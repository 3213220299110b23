"""How busy the services are now, summed up from their last reports."""

from collections import defaultdict

from msgspec import Struct

from cellrace_store.data.processes import ProcessReport
from cellrace_store.metrics import quantile


class ProcessLoad(Struct):
    """`longest_lag` is the longest that its event loop was held up, in seconds."""

    service: str
    process: str
    cores: float
    resident_bytes: int
    longest_lag: float


class Load(Struct):
    """`median` and `p99` are the seconds from a `play` to its `played`, or None with no moves."""

    connections: int
    moves_per_second: float
    median: float | None
    p99: float | None
    processes: list[ProcessLoad]


def load_of(reports: list[ProcessReport]) -> Load:
    """A process is left out until its second report, since there is nothing to compare before."""
    connections, processes = 0, []
    rates: dict[float, float] = defaultdict(float)
    for report in reports:
        if vitals := report.vitals:
            usage = (round(vitals.cores, 3), vitals.resident_bytes, round(vitals.longest_lag, 4))
            processes.append(ProcessLoad(report.service, report.process, *usage))
            if traffic := vitals.traffic:
                connections += traffic.connections
                for bound, moves in zip(traffic.bounds, traffic.moves, strict=True):
                    rates[bound] += moves / vitals.seconds
    bounds = sorted(rates)
    counts = [rates[bound] for bound in bounds]
    median, p99 = (quantile(bounds, counts, share) for share in (0.5, 0.99))
    return Load(connections, round(sum(counts), 1), median, p99, processes)
