"""What a run found, and how one or several are printed."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from loadtests.faults.faults import WEIGHTS
from loadtests.faults.plan import Plan

RESUME_TARGET = 3


@dataclass(frozen=True)
class Trial:
    """One fault. `stall` is the longest that a command waited for its answer, until recovery.

    `own_lag` is the longest that the harness's own loop, which carries the proxy, was held up.
    `resume` is the longest wait once a new primary had its replica, or a slot's move was final.
    """

    kind: str
    at: float
    stall: float
    games: int
    own_lag: float
    load: float
    resume: float | None


@dataclass
class Report:
    plan: Plan
    seconds: float = 0
    trials: list[Trial] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    violations: dict[str, int] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)


def print_reports(reports: Sequence[Report], seconds: float) -> None:
    trials = [trial for report in reports for trial in report.trials]
    counts, violations = Counter[str](), Counter[str]()
    for report in reports:
        counts.update(report.counts)
        violations.update(report.violations)
    print("\n| fault | times | median stall, s | longest, s | median resume, s | longest, s |")
    print("| --- " * 6 + "|")
    for kind in WEIGHTS:
        if own := [trial for trial in trials if trial.kind == kind]:
            stalls = [trial.stall for trial in own]
            print(f"| {kind} | {len(own)} | {_cells(stalls)} | {_cells(_resumes(own))} |")
    print(f"\nfaults: {len(trials)}")
    if games := [trial.games for trial in trials]:
        print(f"games in play at a fault: {statistics.mean(games):.0f}, at least {min(games)}")
    if resumes := _resumes(trials):
        late = sum(resume > RESUME_TARGET for resume in resumes)
        print(f"longest resume: {max(resumes):.2f} s; {late} over the target of {RESUME_TARGET} s")
    for name, count in {"seconds": round(seconds), **counts}.items():
        print(f"{name}: {count}")
    examples = [example for report in reports for example in report.examples]
    print(f"violations: {dict(violations) or 'none'}", *examples, sep="\n")


def _resumes(trials: Sequence[Trial]) -> list[float]:
    return [trial.resume for trial in trials if trial.resume is not None]


def _cells(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):.2f} | {max(seconds):.2f}" if seconds else "|"
