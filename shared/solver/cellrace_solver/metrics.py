"""The solver's metrics. Gateways merge them across services, so all must define them alike."""

from prometheus_client import CollectorRegistry, Gauge, Histogram


def solver_queue(registry: CollectorRegistry) -> Gauge:
    return Gauge("cellrace_solver_queue", "Searches that run or wait", registry=registry)


def solver_seconds(registry: CollectorRegistry) -> Histogram:
    return Histogram(
        "cellrace_solver_seconds",
        "Time of a search, its wait for the solver included",
        ["task"],
        buckets=(0.05, 0.1, 0.2, 0.5, 1, 2, 5, 30),
        registry=registry,
    )
