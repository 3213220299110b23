"""The daily service's metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge

from cellrace_solver.metrics import solver_seconds

REGISTRY = CollectorRegistry()

RESULTS = Counter("cellrace_results", "Results handled", ["outcome"], registry=REGISTRY)
POOLED_DEALS = Gauge("cellrace_pooled_deals", "Proved deals", ["variant"], registry=REGISTRY)
SOLVER_SECONDS = solver_seconds(REGISTRY)
