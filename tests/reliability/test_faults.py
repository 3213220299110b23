"""Short seeded runs of the fault harness, on the true services and on broken ones."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from loadtests.faults.faults import WEIGHTS
from loadtests.processes import Process, environment

# A run mostly waits, so they all go side by side; only a very busy machine needs this long.
SECONDS = 400
pytestmark = pytest.mark.timeout(SECONDS + 60)

LINKS = [kind for kind in WEIGHTS if kind.endswith(("links", "events", "reply", "commit"))]
PROCESSES = [kind for kind in WEIGHTS if kind not in LINKS]
# For each mutant, a fault that brings it out, and the violation that the checker must report.
MUTANTS = {
    "no-epoch": ("late-commit", "fence"),
    "no-fence": ("overtaken-commit", "doubled"),
    "publishes-first": ("late-commit", "unstored"),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    """For a run's name, its exit status and its report."""
    folder = tmp_path_factory.mktemp("faults")
    plans = {
        "links": f"--days 1 --games 9 --faults {len(LINKS)} --kinds {' '.join(LINKS)}",
        "processes": f"--days 0 --games 9 --faults {len(PROCESSES)} --kinds {' '.join(PROCESSES)}",
    }
    for name, (kind, _) in MUTANTS.items():
        plans[name] = f"--days 0 --games 1 --faults 1 --kinds {kind} --mutant {name}"
    variables = environment() | {"PYTHONPATH": str(Path(__file__).parents[2])}
    runs = {}
    with ExitStack() as stack:
        for name, flags in plans.items():
            flags = [*flags.split(), "--seed", 1, "--pause", 0.05, "--folder", folder / name]
            command = [sys.executable, "-m", "loadtests.faults", *map(str, flags)]
            runs[name] = stack.enter_context(Process(command, folder / f"{name}.log", variables))

        def outcome_of(name):
            status, report = runs[name].popen.wait(SECONDS), folder / name / "report.json"
            assert report.exists(), runs[name].log.read_text()
            return status, json.loads(report.read_text())

        yield outcome_of


@pytest.mark.parametrize("mutant", MUTANTS)
def test_the_checker_catches_a_broken_worker(outcome, mutant):
    status, report = outcome(mutant)
    assert status == 1
    assert MUTANTS[mutant][1] in report["violations"], report["examples"]


@pytest.mark.parametrize(("name", "kinds"), [("processes", PROCESSES), ("links", LINKS)])
def test_nothing_is_lost_or_doubled_under_faults(outcome, name, kinds):
    status, report = outcome(name)
    assert (status, report["examples"]) == (0, [])
    assert sorted(trial["kind"] for trial in report["trials"]) == sorted(kinds)
    for what in "commands acknowledged", "countdowns fired", "ranked results", "rated races":
        assert report["counts"][what] > 0, what


def test_deadlines_fire_with_nobody_there_and_stale_commits_are_refused(outcome):
    counts = outcome("links")[1]["counts"]
    assert counts["days"] == 2
    assert counts["games ended by the close of day"] >= 2
    assert counts["games ended by the time limit"] >= 2
    assert counts["stale commits refused"] == 2
