"""The time of searches. Gateways merge it across services, so all must define it alike."""

from prometheus_client import CollectorRegistry, Histogram


def solver_seconds(registry: CollectorRegistry) -> Histogram:
    return Histogram(
        "cellrace_solver_seconds",
        "Time of a search, its wait for the solver included",
        ["task"],
        buckets=(0.05, 0.1, 0.2, 0.5, 1, 2, 5, 30),
        registry=registry,
    )
