"""Says in words what gave way in a ramp's last step, and what to add."""

from loadtests.limit.ramp import Step, Targets
from loadtests.limit.readings import Inside, ProcessName, between

# A process has one core at most, and its queues grow well before it has used all of that.
BUSY_CORES = 0.75
BUSY_MACHINE = 0.85
STAGES = {
    "unsent": ("waiting to be sent", "gateway"),
    "in_stream": ("waiting in the stream", "game"),
    "applied": ("being applied", "game"),
    "committed": ("being committed", "redis"),
    "delivered": ("being delivered", "gateway"),
}
NAMES = {"gateway": "gateway", "game": "game worker", "daily": "daily service", "redis": "Redis"}
REMEDIES = {
    "gateway": "Add a gateway (--gateways), with a core of its own.",
    "game": "Add a game worker (--workers), with a core of its own. Keep --partitions a multiple.",
    "redis": "Give Redis a faster disk or core, or spread it over a Redis Cluster.",
}


def verdict(steps: list[Step], targets: Targets, is_local: bool) -> list[str]:
    """A server that `is_local` shares its machine with the generator."""
    last = steps[-1]
    misses = last.misses(targets)
    if not misses:
        return [f"It held all {last.visitors:,} visitors, so its limit is higher: raise --most."]
    held = (
        f"It held {steps[-2].visitors:,} visitors at once."
        if len(steps) > 1
        else "It did not hold the first step: lower --step."
    )
    outcome = [held, f"With {last.visitors:,}, {'; '.join(misses)}."]
    if any("429" in fault or "rate_limited" in fault for fault in last.waits.faults):
        return [*outcome, "That is a rate limit: start the server with --rate-limits off."]
    inside = between(*last.readings) if last.readings else None
    return [*outcome, *_cause(last, inside, is_local)]


def _cause(step: Step, inside: Inside | None, is_local: bool) -> list[str]:
    said, service = _inside(inside) if inside else ([], None)
    if is_local and step.machine_share > BUSY_MACHINE:
        return [
            *said,
            f"The machine was {step.machine_share:.0%} busy, with the generator on "
            f"{step.own_cores:.2f} of a core. Add cores, or run the generator elsewhere.",
        ]
    if step.own_cores > BUSY_CORES:
        return [
            *said,
            f"The generator took {step.own_cores:.0%} of a core, so the limit may be its own. "
            "Run several at once, and add up what they hold.",
        ]
    return [*said, REMEDIES[service] if service else "Give --metrics to learn what gave way."]


def _inside(inside: Inside) -> tuple[list[str], str]:
    """Return what to say, and the service to blame: a busy one, or that of the longest wait."""
    waits = [(p99, *STAGES[stage]) for stage, p99 in inside.stages.items()]
    # A move that has arrived is not timed until the gateway's loop gets round to reading it.
    waits += [
        (p99, "waiting to be read", service)
        for (service, _), p99 in inside.lags.items()
        if service == "gateway"
    ]
    p99, stage, slowest = max(waits)
    carriers: dict[ProcessName, float] = {
        process: cores for process, cores in inside.cores.items() if process[0] in REMEDIES
    }
    (service, process), cores = max(carriers.items(), key=lambda item: item[1])
    said = [
        f"A move's slowest stage was {stage} ({NAMES[slowest]}): {1000 * p99:,.0f} ms at p99.",
        f"The busiest process was {NAMES[service]} {process}, with {cores:.0%} of a core.",
    ]
    return said, service if cores > BUSY_CORES else slowest
