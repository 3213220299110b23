"""The command that finds a server's limit."""

import gc
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import cyclopts
import httpx
import uvloop
from cyclopts import Parameter, validators

from cellrace.running import allow_many_sockets
from cellrace_solver import warm_up
from loadtests.limit.ramp import Step, Targets, ramp
from loadtests.limit.report import page
from loadtests.limit.verdict import verdict
from loadtests.support.stack import cellrace
from loadtests.visits.site import Site, files_of
from loadtests.visits.waits import Waits

Count = Annotated[int, Parameter(validator=validators.Number(gt=0))]
Amount = Annotated[float, Parameter(validator=validators.Number(gt=0))]


def limit(
    *,
    url: str | None = None,
    metrics: str | None = None,
    gateways: Count = 1,
    workers: Count = 1,
    step: Count = 500,
    most: Count = 15_000,
    seconds: Amount = 30,
    think: Amount = 3,
    p99: Amount = 50,
    page_p99: Amount = 1000,
    report: Path = Path("reports/limit.html"),
) -> None:
    """Add visitors until the server gives way. Say how many it held, and what to add.

    Parameters
    ----------
    url
        Your own server, which must run with --rate-limits off. By default, a new one is started.
    metrics
        Your own server's --metrics, as HOST:PORT. Without it, the report cannot name a cause.
    gateways
        How many gateways a new server has.
    workers
        How many game workers a new server has.
    step
        How many visitors each step adds.
    most
        Stop at this many visitors.
    seconds
        How long a step lasts.
    think
        Mean seconds between a player's moves.
    p99
        The most ms that a move may take, for 99 in 100.
    page_p99
        The same, from a link to a usable page.
    report
        Where to write the page of plots.
    """
    if url and (gateways, workers) != (1, 1):
        sys.exit("--gateways and --workers are for a new server, so they cannot go with --url")
    if metrics and not url:
        sys.exit("--metrics is for your own server, so it needs --url")
    if url and urlsplit(url).scheme not in ("http", "https"):
        sys.exit("--url must start with http:// or https://")
    report.parent.mkdir(parents=True, exist_ok=True)
    allow_many_sockets()
    warm_up()
    targets, is_own = Targets(p99 / 1000, page_p99 / 1000), url is not None
    with ExitStack() as running:
        if url is None:
            stack = running.enter_context(cellrace(gateways=gateways, workers=workers))
            stack.wait_until_quiet()
            url, metrics = stack.url, stack.metrics_url
        address = url.rstrip("/")
        metrics_url = metrics and f"http://{metrics.removeprefix('http://')}"
        metrics_url = metrics_url and f"{metrics_url.removesuffix('/metrics')}/metrics"

        async def run() -> list[Step]:
            site = Site(address, await files_of(address), Waits().record, think, not is_own)
            sizes = range(min(step, most), most + 1, step)
            return await ramp(site, metrics_url, sizes, seconds, targets)

        # A pause of the generator would count as the server's latency.
        gc.disable()
        try:
            steps = uvloop.run(run())
        except* (OSError, httpx.HTTPError) as errors:
            sys.exit(f"cannot reach the server or its metrics: {errors.exceptions[0]}")
    is_local = urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")
    said = verdict(steps, targets, is_local)
    if is_own:
        said.append("`cellrace admin remove-load-test` deletes the players that this has made.")
    report.write_text(page(steps, targets, said), encoding="utf-8")
    print("", *said, f"The plots are in {report.resolve()}", sep="\n")


if __name__ == "__main__":
    cyclopts.run(limit)
