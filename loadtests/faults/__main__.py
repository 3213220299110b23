"""Plays games on real processes while faults strike them, then checks what was stored."""

import argparse
import asyncio
import gc
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import uvloop

from cellrace.running import allow_many_sockets
from loadtests.faults.faults import NEED_CLUSTER, NEED_EVENTS, NEED_ONE_REDIS, WEIGHTS
from loadtests.faults.mutants import MUTANTS
from loadtests.faults.plan import Plan
from loadtests.faults.report import Report, Trial, print_reports
from loadtests.faults.run import Run


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m loadtests.faults", description=__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=200, help="how many faults (200)")
    add(
        "--games", type=int, default=240, help="tables of two players; some are between games (240)"
    )
    add("--events", type=int, default=8, help="parties of four, each in event after event (8)")
    add("--days", type=int, default=2, help="midnights and closes of day to cross, up to 2 (2)")
    add("--seed", type=int, default=1, help="sets the order of faults and the players' choices (1)")
    add("--pause", type=float, default=0.7, help="a player's mean seconds between commands (0.7)")
    add("--kinds", nargs="+", choices=WEIGHTS, metavar="KIND",
        help=f"only these of: {', '.join(WEIGHTS)}")  # fmt: skip
    add("--archive", choices=("sqlite", "postgresql"), default="sqlite",
        help="where history moves to (sqlite)")  # fmt: skip
    add("--cluster", action="store_true",
        help="three primaries with a replica each, in place of one proxied Redis")  # fmt: skip
    add("--forked", action="store_true",
        help="start services quickly: by a fork, and workers with no solver")  # fmt: skip
    add("--linger", type=float, default=20,
        help="seconds for which what has ended stays in Redis: above any stall (20)")  # fmt: skip
    add("--countdown", type=float, default=3, help="seconds before a race (3)")
    add("--patience", type=float, default=30, help="seconds allowed for a recovery (30)")
    add("--mutant", choices=MUTANTS, help="run a broken service, which the checker must catch")
    add("--folder", type=Path, help="a new folder for the logs, the store and report.json")
    options = vars(parser.parse_args())
    unfit = NEED_EVENTS * (options["events"] < 1)
    unfit += NEED_ONE_REDIS if options["cluster"] else NEED_CLUSTER
    options["kinds"] = options["kinds"] or [kind for kind in WEIGHTS if kind not in unfit]
    kept, plan = options.pop("folder"), Plan(**options)
    if wrong := set(unfit).intersection(plan.kinds):
        parser.error(f"{min(wrong)} cannot be done with these --events and --cluster")
    if plan.faults < 0 or plan.games < 1 or plan.pause <= 0 or not 0 <= plan.days <= 2:
        parser.error("it takes --faults from 0, --games from 1, --pause above 0, --days 0 to 2")
    if kept and kept.exists() and any(kept.iterdir()):
        parser.error(f"{kept} is not empty")
    folder = kept.absolute() if kept else Path(tempfile.mkdtemp(prefix="cellrace-faults-"))

    allow_many_sockets()
    # The ledger grows large, and a full collection of it would be counted as a stall.
    gc.set_threshold(50_000, 20, 1_000_000)
    report = uvloop.run(_perform(plan, folder))
    (folder / "report.json").write_bytes(msgspec.json.format(msgspec.json.encode(report)))
    print_reports([report], report.seconds)
    if kept or report.violations:
        print(f"The logs, the store and report.json are in {folder}")
    else:
        shutil.rmtree(folder)
    return 1 if report.violations else 0


async def _perform(plan: Plan, folder: Path) -> Report:
    run = asyncio.create_task(Run(plan, folder, _print_trial).perform())
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, run.cancel)
    return await run


def _print_trial(trial: Trial) -> None:
    resume = "" if trial.resume is None else f"resume {trial.resume:.2f} s, "
    print(
        f"{time.strftime('%H:%M:%S', time.gmtime(trial.at))} {trial.kind:<17} "
        f"stall {trial.stall:5.2f} s, {resume}{trial.games} games, "
        f"own lag {trial.own_lag:.2f} s, load {trial.load:.1f}",
        flush=True,
    )


if __name__ == "__main__":
    sys.exit(main())
