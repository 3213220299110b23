"""Runs the fault harness on several small deployments side by side, and merges their reports."""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import msgspec

from loadtests.faults.report import Report, print_reports
from loadtests.support.processes import Process, environment

COMMON = "--forked --games 4 --events 1 --pause 0.3 --countdown 1"
# Four keep two cores busy.
DEPLOYMENTS = {
    "postgresql": "--archive postgresql",
    "sqlite": "--archive sqlite",
    "cluster-sqlite": "--cluster --archive sqlite",
    "cluster-postgresql": "--cluster --archive postgresql",
}
PROGRESS_SECONDS = 60


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m loadtests.faults.long", description=__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=2000, help="how many faults in all (2000)")
    add("--days", type=int, choices=range(3), default=2, help="midnights that each crosses (2)")
    add("--seed", type=int, default=1, help="the first deployment's; the others' follow it (1)")
    add("--only", nargs="+", choices=DEPLOYMENTS, default=list(DEPLOYMENTS), metavar="NAME",
        help=f"only these of: {', '.join(DEPLOYMENTS)}")  # fmt: skip
    add("--folder", type=Path, help="a new folder for each deployment's logs, store and report")
    options = parser.parse_args()
    if options.faults < 0:
        parser.error("it takes --faults from 0")
    if (kept := options.folder) and kept.exists() and any(kept.iterdir()):
        parser.error(f"{kept} is not empty")
    folder = kept.absolute() if kept else Path(tempfile.mkdtemp(prefix="cellrace-faults-"))

    shares, began = share_out(options.faults, options.only), time.monotonic()
    runs = {
        name: _harness(name, folder, f"--faults {count} --days {options.days} --seed {seed}")
        for seed, (name, count) in enumerate(shares.items(), options.seed)
    }
    print(f"The logs are in {folder}", flush=True)
    _perform(runs)
    status = conclude(
        folder, {name: run.popen.returncode for name, run in runs.items()}, time.monotonic() - began
    )
    if not (kept or status):
        shutil.rmtree(folder)
    return status


def share_out(faults: int, names: list[str]) -> dict[str, int]:
    return {name: len(range(place, faults, len(names))) for place, name in enumerate(names)}


def conclude(folder: Path, statuses: dict[str, int], seconds: float) -> int:
    """Print the merged report and how each deployment ended. Return the exit status."""
    reports = {
        name: msgspec.json.decode(file.read_bytes(), type=Report)
        for name in statuses
        if (file := folder / name / "report.json").exists()
    }
    print_reports(list(reports.values()), seconds)
    failed = False
    for name, status in statuses.items():
        if (report := reports.get(name)) is None:
            ending = f"BROKE OFF with status {status} and no report: see {folder / name}.log"
        else:
            ending = f"{len(report.trials)} of {report.plan.faults} faults"
            ending += f" in {report.seconds:.0f} s, seed {report.plan.seed}"
            if status:
                ending += f", FAILED with {report.violations}: see {folder / name}"
        failed |= report is None or status != 0
        print(f"{name}: {ending}")
    return int(failed)


def _harness(name: str, folder: Path, flags: str) -> Process:
    command = [sys.executable, "-m", "loadtests.faults", f"--folder={folder / name}"]
    command += f"{COMMON} {DEPLOYMENTS[name]} {flags}".split()
    variables = environment() | {"PYTHONPATH": str(Path(__file__).parents[2])}
    return Process(command, folder / f"{name}.log", variables)


def _perform(runs: dict[str, Process]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        for run in runs.values():
            stack.enter_context(run)
        due = time.monotonic() + PROGRESS_SECONDS
        while any(run.popen.poll() is None for run in runs.values()):
            time.sleep(0.5)
            if time.monotonic() > due:
                due += PROGRESS_SECONDS
                print(", ".join(f"{name} {_progress(r)}" for name, r in runs.items()), flush=True)


def _progress(run: Process) -> str:
    faults, status = run.log.read_text().count(" own lag "), run.popen.poll()
    return f"{faults}" if status is None else f"{faults} ({'FAILED' if status else 'done'})"


if __name__ == "__main__":
    sys.exit(main())
