"""Plays games on real processes while faults strike them, then checks what was stored."""

import argparse
import asyncio
import gc
import shutil
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import uvloop

from cellrace.running import allow_many_sockets
from loadtests.faults.faults import NEED_ARCHIVE, NEED_EVENTS, WEIGHTS
from loadtests.faults.mutants import MUTANTS
from loadtests.faults.plan import Plan
from loadtests.faults.run import Report, Run, Trial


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
    add("--archive", choices=("sqlite", "postgresql", "none"), default="sqlite",
        help="where history moves to (sqlite)")  # fmt: skip
    add("--linger", type=float, default=20,
        help="seconds for which what has ended stays in Redis: above any stall (20)")  # fmt: skip
    add("--countdown", type=float, default=3, help="seconds before a race (3)")
    add("--patience", type=float, default=30, help="seconds allowed for a recovery (30)")
    add("--mutant", choices=MUTANTS, help="run a broken service, which the checker must catch")
    add("--folder", type=Path, help="a new folder for the logs, the store and report.json")
    options = vars(parser.parse_args())
    unfit = NEED_EVENTS * (options["events"] < 1) + NEED_ARCHIVE * (options["archive"] == "none")
    options["kinds"] = options["kinds"] or [kind for kind in WEIGHTS if kind not in unfit]
    kept, plan = options.pop("folder"), Plan(**options)
    if wrong := set(unfit).intersection(plan.kinds):
        parser.error(f"{min(wrong)} cannot be done with these --events and --archive")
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
    _print_report(report)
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
    print(
        f"{time.strftime('%H:%M:%S', time.gmtime(trial.at))} {trial.kind:<17} "
        f"stall {trial.stall:5.2f} s, {trial.games} games, "
        f"own lag {trial.own_lag:.2f} s, load {trial.load:.1f}",
        flush=True,
    )


def _print_report(report: Report) -> None:
    print("\n| fault | times | median stall, s | longest stall, s |\n| --- | --- | --- | --- |")
    for kind in WEIGHTS:
        if stalls := [trial.stall for trial in report.trials if trial.kind == kind]:
            print(
                f"| {kind} | {len(stalls)} | {statistics.median(stalls):.2f} | {max(stalls):.2f} |"
            )
    if games := [trial.games for trial in report.trials]:
        print(f"\ngames in play at a fault: {statistics.mean(games):.0f}, at least {min(games)}")
    for name, count in {"seconds": round(report.seconds), **report.counts}.items():
        print(f"{name}: {count}")
    print(f"violations: {report.violations or 'none'}", *report.examples, sep="\n")


if __name__ == "__main__":
    sys.exit(main())
