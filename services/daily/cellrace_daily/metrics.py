"""The daily service's metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge

from cellrace_solver.metrics import solver_queue, solver_seconds

REGISTRY = CollectorRegistry()

RESULTS = Counter("cellrace_results", "Results handled", ["outcome"], registry=REGISTRY)
POOLED_DEALS = Gauge("cellrace_pooled_deals", "Proved deals", ["variant"], registry=REGISTRY)
ARCHIVE_UP = Gauge("cellrace_archive_up", "0 while the archive fails", registry=REGISTRY)
ARCHIVE_WAITING = Gauge(
    "cellrace_archive_waiting", "Logs and lists that wait for the archive", registry=REGISTRY
)
ARCHIVED = Counter("cellrace_archived", "Moved to the archive", ["kind"], registry=REGISTRY)
SOLVER_QUEUE = solver_queue(REGISTRY)
SOLVER_SECONDS = solver_seconds(REGISTRY)
