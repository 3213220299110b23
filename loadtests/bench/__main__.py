"""Runs one benchmark, prints its figures, and exits 1 if one misses its target."""

import gc
import sys

import uvloop
from cyclopts import App

from cellrace.running import allow_many_sockets
from loadtests.bench import (
    analysis,
    audience,
    crowds,
    disk,
    duels,
    events,
    first_visit,
    history,
    home_tabs,
    memory,
    moves,
    neighbour,
    pauses,
    restarts,
    school,
    soak,
    spread,
    visitors,
)

BENCHMARKS = (
    moves.peers,
    moves.lone,
    moves.scatter,
    disk.slow_disk,
    soak.soak,
    restarts.restart,
    audience.spectators,
    analysis.analysis,
    first_visit.first_visit,
    visitors.newcomers,
    pauses.pause,
    crowds.rush,
    school.school,
    home_tabs.home_tabs,
    neighbour.neighbour,
    events.event,
    duels.quiet_site,
    duels.take_duel,
    memory.memory,
    history.history,
    history.past_events,
    history.long_room,
    spread.spread,
)


def main() -> int:
    app = App(
        name="python -m loadtests.bench",
        help="Each benchmark starts its own servers on loopback.",
        version_flags=[],
    )
    for benchmark in BENCHMARKS:
        app.command(benchmark, name=benchmark.__name__)
    command, arguments, _ = app.parse_args(exit_on_error=True, print_error=True)
    if command not in BENCHMARKS:
        command(*arguments.args, **arguments.kwargs)
        return 0
    allow_many_sockets()
    # A pause of the generator would count as the server's latency.
    gc.disable()
    figures = uvloop.run(command(*arguments.args, **arguments.kwargs))
    print(*figures, sep="\n")
    return int(any(figure.is_missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main())
