"""The game worker's metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge

from cellrace_solver.metrics import solver_queue, solver_seconds

REGISTRY = CollectorRegistry()

COMMANDS = Counter("cellrace_commands", "Commands read from the streams", registry=REGISTRY)
COMMITS = Counter("cellrace_commits", "Batches committed", registry=REGISTRY)
FAULTS = Counter("cellrace_room_faults", "Commands and logs that failed", registry=REGISTRY)
ROOMS = Gauge("cellrace_rooms", "Rooms in memory", ["partition"], registry=REGISTRY)
STREAM_LAG = Gauge(
    "cellrace_stream_lag_seconds",
    "How long the oldest command of the last batch had waited",
    ["partition"],
    registry=REGISTRY,
)
LEASE_CHANGES = Counter(
    "cellrace_lease_changes", "Leases acquired, released and lost", ["change"], registry=REGISTRY
)
SOLVER_QUEUE = solver_queue(REGISTRY)
SOLVER_SECONDS = solver_seconds(REGISTRY)
