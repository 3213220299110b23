"""The page of a ramp: its verdict, its plots, and its slowest requests."""

import html
import io
from collections.abc import Iterator, Mapping, Sequence

from matplotlib.figure import Figure

from loadtests.limit.ramp import Step, Targets
from loadtests.limit.readings import ProcessName, between
from loadtests.visits.tab import MOVE, PAGE

SLOWEST_SHOWN = 15

# For each step, the value of each line.
Lines = Sequence[Mapping[str, float]]


def page(steps: list[Step], targets: Targets, verdict: list[str]) -> str:
    said = "".join(f"<p>{html.escape(line)}</p>" for line in verdict)
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>The limit of cellrace</title>'
        "<style>body{font:16px sans-serif;margin:2em auto;max-width:76em}svg{max-width:100%}"
        "td,th{padding:.2em 1em;text-align:left}</style>"
        f"<h1>The limit of cellrace</h1>{said}{''.join(_plots(steps, targets))}"
        f"<h2>The slowest requests of the last step</h2>{_slowest(steps[-1])}</html>"
    )


def _plots(steps: list[Step], targets: Targets) -> Iterator[str]:
    def waits(name: str, target: float) -> Lines:
        shares = {"median": 0.5, "p99": 0.99}
        return [
            {line: 1000 * step.waits.quantile(name, share) for line, share in shares.items()}
            | {"target": 1000 * target}
            for step in steps
        ]

    def named(values: Mapping[ProcessName, float], factor: float) -> dict[str, float]:
        return {" ".join(process): factor * value for process, value in values.items()}

    plots: dict[str, Lines] = {
        "A move, as its player sees it (ms)": waits(MOVE, targets.move),
        "From a link to a usable page (ms)": waits(PAGE, targets.page),
        "Moves a second": [{"moves": len(s.waits.seconds[MOVE]) / s.seconds} for s in steps],
    }
    cores = [{"the generator": 100 * step.own_cores} for step in steps]
    if insides := [between(*step.readings) for step in steps if step.readings]:
        cores = [named(each.cores, 100) | own for each, own in zip(insides, cores, strict=True)]
        plots |= {
            "A move's stages, p99 (ms)": [
                {stage: 1000 * p99 for stage, p99 in each.stages.items()} for each in insides
            ],
            "The loop's lag, p99 (ms)": [named(each.lags, 1000) for each in insides],
            "Memory (MiB)": [named(each.resident_bytes, 2**-20) for each in insides],
        }
    plots["CPU (% of a core)"] = cores
    return (_plot(title, [step.visitors for step in steps], plots[title]) for title in plots)


def _plot(title: str, visitors: list[int], lines: Lines) -> str:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(name for values in lines for name in values):
        values = [each.get(name, float("nan")) for each in lines]
        axes.plot(visitors, values, "k--" if name == "target" else "o-", label=name)
    axes.set(title=title, xlabel="visitors at once", ylim=(0, None))
    if axes.lines:
        axes.legend(fontsize="small")
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg")
    return "".join(drawn.getvalue().partition("<svg")[1:])


def _slowest(step: Step) -> str:
    waits = step.waits
    names = sorted(waits.seconds, key=lambda name: -waits.quantile(name, 0.99))
    rows = [
        f"<tr><td>{html.escape(name)}<td>{len(waits.seconds[name]):,}"
        f"<td>{1000 * waits.quantile(name, 0.5):,.1f}<td>{1000 * waits.quantile(name, 0.99):,.1f}"
        for name in names[:SLOWEST_SHOWN]
    ]
    rows += (f"<tr><td>{html.escape(fault)}<td>{n:,}" for fault, n in waits.faults.most_common())
    return f"<table><tr><th>request<th>count<th>median, ms<th>p99, ms{''.join(rows)}</table>"
