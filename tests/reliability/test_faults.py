"""Short seeded runs of the fault harness, on the true services and on broken ones."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cellrace_store.history.steps import STEPS
from loadtests.faults import mutants
from loadtests.faults.faults import (
    DAY_STEPS,
    GAME_STEPS,
    NEED_ARCHIVE,
    NEED_CLUSTER,
    NEED_PROXY,
    WEIGHTS,
)
from loadtests.support.processes import Process, environment

# A run mostly waits, so several go side by side; only a very busy machine needs this long.
AT_ONCE = 4
SECONDS = 600
pytestmark = pytest.mark.timeout(2 * SECONDS)

LINKS = NEED_PROXY
PROCESSES = [kind for kind in WEIGHTS if kind not in LINKS + NEED_ARCHIVE + NEED_CLUSTER]
SMALLEST = "--days 0 --games 1 --events 0 --faults 1 --linger 5"
RUNS = {
    "links": f"--days 1 --games 9 --events 2 --linger 10 --faults {len(LINKS)} "
    f"--kinds {' '.join(LINKS)}",
    "processes": f"--days 0 --games 9 --events 4 --linger 10 --faults {len(PROCESSES)} "
    f"--kinds {' '.join(PROCESSES)}",
    "cluster": "--cluster --days 0 --games 5 --events 1 --linger 10 "
    f"--faults {len(NEED_CLUSTER)} --kinds {' '.join(NEED_CLUSTER)}",
    # The first round of faults has each kind once, and the later ones go by their weights.
    "archive": "--days 0 --games 5 --events 0 --archive postgresql --linger 3 --faults 8 "
    f"--forked --kinds {' '.join(NEED_ARCHIVE)}",
}
# For each mutant, what brings it out, and the violation that the checker must report.
MUTANTS = {
    "no-epoch": ("--kinds late-commit", "fence"),
    "no-fence": ("--kinds overtaken-commit", "doubled"),
    "publishes-first": ("--kinds late-commit", "unstored"),
    "no-wait": ("--cluster --games 3 --faults 5 --kinds cut-off-primary --patience 10", "lost"),
    "forgets-deadlines": ("--days 1 --faults 0 --patience 5", "deadline"),
    "never-catches-up": ("--games 3 --faults 5 --kinds lose-events --patience 5", "behind"),
    "rates-twice": ("--games 5 --kinds cut-links", "rating"),
    "starts-in-outage": ("--events 1 --kinds outage-at-round", "short round"),
    "drops-first": ("--linger 0.5 --faults 2 --kinds kill-archiver", "lost"),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory, request):
    """For a run's name, its exit status and its report."""
    folder = tmp_path_factory.mktemp("faults")
    variables = environment() | {"PYTHONPATH": str(Path(__file__).parents[2])}
    plans = RUNS | {name: f"{SMALLEST} {how} --mutant {name}" for name, (how, _) in MUTANTS.items()}

    started = []

    def perform(name):
        flags = f"{plans[name]} --seed 1 --pause 0.05 --countdown 0.5".split()
        command = [sys.executable, "-m", "loadtests.faults", *flags, f"--folder={folder / name}"]
        with Process(command, folder / f"{name}.log", variables) as run:
            started.append(run)
            status, report = run.popen.wait(SECONDS), folder / name / "report.json"
        assert report.exists(), run.log.read_text()
        return status, json.loads(report.read_text())

    # Only those that the chosen tests need, the longest first.
    own = [item for item in request.session.items if "outcome" in item.fixturenames]
    wanted = {item.callspec.params["name"] for item in own}
    with ThreadPoolExecutor(AT_ONCE) as threads:
        runs = {name: threads.submit(perform, name) for name in plans if name in wanted}
        yield lambda name: runs[name].result()
        threads.shutdown(wait=False, cancel_futures=True)
        for run in started:
            run.popen.terminate()


@pytest.mark.parametrize("name", mutants.MUTANTS)
def test_the_checker_catches_a_broken_service(outcome, name):
    status, report = outcome(name)
    assert status == 1
    assert MUTANTS[name][1] in report["violations"], report["examples"]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("processes", PROCESSES),
        ("links", LINKS),
        ("archive", NEED_ARCHIVE),
        ("cluster", NEED_CLUSTER),
    ],
)
def test_nothing_is_lost_or_doubled_under_faults(outcome, name, kinds):
    status, report = outcome(name)
    assert (status, report["examples"]) == (0, [])
    assert {trial["kind"] for trial in report["trials"]} == set(kinds)
    for what in "commands acknowledged", "countdowns fired", "ranked results", "rated races":
        assert report["counts"][what] > 0, what


@pytest.mark.parametrize("name", ["links"])
def test_deadlines_fire_with_nobody_there_and_stale_commits_are_refused(outcome, name):
    counts = outcome(name)[1]["counts"]
    assert counts["days"] == 2
    assert counts["games ended by the close of day"] >= 2
    assert counts["games ended by the time limit"] >= 2
    assert counts["stale commits refused"] == 2


@pytest.mark.parametrize("name", ["processes"])
def test_events_go_on_and_a_round_waits_for_the_end_of_an_outage(outcome, name):
    counts = outcome(name)[1]["counts"]
    for what in "live events", "open events", "wins in events", "starts moved by an outage":
        assert counts[what] > 0, what


@pytest.mark.parametrize("name", ["cluster"])
def test_a_cut_off_replica_misses_writes_and_keys_move_in_play(outcome, name):
    counts = outcome(name)[1]["counts"]
    for what in "bytes that a replica never got", "keys migrated", "entries acknowledged":
        assert counts[what] > 0, what


@pytest.mark.parametrize(("name", "steps"), [("archive", GAME_STEPS), ("links", DAY_STEPS)])
def test_the_archiver_is_killed_after_each_of_its_steps(outcome, name, steps):
    counts = outcome(name)[1]["counts"]
    assert [step for step in STEPS if f"archivers killed after: {step}" in counts] == steps
    assert counts["logs archived"] > 0
