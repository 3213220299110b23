"""The daily service's metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

REGISTRY = CollectorRegistry()

RESULTS = Counter("cellrace_results", "Results handled", ["outcome"], registry=REGISTRY)
POOLED_DEALS = Gauge("cellrace_pooled_deals", "Proved deals", ["variant"], registry=REGISTRY)
SOLVER_SECONDS = Histogram(
    "cellrace_solver_seconds",
    "Time of a search, its wait for the solver included",
    ["task"],
    buckets=(0.05, 0.1, 0.2, 0.5, 1, 2, 5, 30),
    registry=REGISTRY,
)
