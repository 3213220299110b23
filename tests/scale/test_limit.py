"""The visitors' checks of a server's answers, and the command that finds its limit."""

import subprocess
import sys
from contextlib import suppress

import pytest

from cellrace_engine import Game
from loadtests.limit.ramp import Step, Targets
from loadtests.limit.readings import Reading
from loadtests.limit.verdict import verdict
from loadtests.scenario import ROOT
from loadtests.visits import tab as tabs
from loadtests.visits.site import Site, files_of
from loadtests.visits.waits import Waits

TARGETS = Targets(move=0.05, page=1)


def step(visitors, move, cores=None, slow_stage="unsent", fault=None, machine=0.5, own=0.1):
    """Ten seconds in which each move took `move` seconds, most of them in the `slow_stage`."""
    waits = Waits()
    waits.record("play", move, fault)
    used = {"gateway": 0.1, "game": 0.1, "redis": 0.1} | (cores or {})
    lines = [
        f'cellrace_cpu_seconds_total{{service="{name}",process="one"}} {10 * share}'
        for name, share in used.items()
    ]
    lines += (
        f'cellrace_move_stage_seconds_bucket{{stage="{stage}",le="{bound}"}} {count}'
        for stage in ("unsent", "in_stream", "committed")
        for bound, count in ((0.001, int(stage != slow_stage)), (0.2, 1), ("+Inf", 1))
    )
    readings = Reading(0, ""), Reading(10, "\n".join([*lines, ""]))
    return Step(visitors, 10, waits, readings, own, 0, machine)


@pytest.mark.parametrize(
    ("last", "advice"),
    [
        ({"cores": {"gateway": 0.95}, "slow_stage": "committed"}, "Add a gateway"),
        ({"cores": {"game": 0.9}, "slow_stage": "in_stream"}, "Add a game worker"),
        ({"cores": {"gateway": 0.4}, "slow_stage": "committed"}, "faster disk"),
        ({"cores": {"gateway": 0.8}, "machine": 0.97}, "Add cores"),
        ({"own": 0.95}, "the limit may be its own"),
        ({"fault": "answered with 429"}, "--rate-limits off"),
    ],
)
def test_the_verdict_names_the_last_step_that_held_and_what_to_add(last, advice):
    said = verdict([step(100, 0.01), step(200, 0.2, **last)], TARGETS, is_local=True)
    assert said[0] == "It held 100 visitors at once."
    assert advice in said[-1]


def test_a_ramp_on_a_hosts_server_stops_at_the_first_miss_and_leaves_its_plots(server, tmp_path):
    report = tmp_path / "limit.html"
    where = [f"--url={server.url}", f"--metrics={server.metrics_url}", f"--report={report}"]
    sizes = ["--step=16", "--most=32", "--seconds=5", "--think=0.05", "--p99=0.001"]
    command = [sys.executable, "-m", "loadtests.limit", *where, *sizes]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "With 16, a move took" in done.stdout
    assert "The busiest process was" in done.stdout
    assert report.read_text().count("<svg") == 7


async def test_a_wrong_refused_or_missing_answer_is_a_failure(server, monkeypatch):
    waits = Waits()
    tab = tabs.Tab(Site(server.url, await files_of(server.url), waits.record, think=0))
    await tab.sign_up()
    await tab.connect()
    room = (await tab.ask("create", mode="solo", deal=1)).room
    await tab.play(room, Game(1), 1, "1a")
    for game, seq, move in (Game(2), 2, "2b"), (Game(1), 9, "3c"):
        with suppress(tabs.GaveUp):
            await tab.play(room, game, seq, move)
    monkeypatch.setattr(tabs, "ANSWER_SECONDS", 0.1)
    with suppress(tabs.GaveUp):
        await tab.ask("leave", room=room)
    tab.close()
    assert list(waits.faults) == [
        "play: a wrong `played`",
        "play: answered with refused out_of_order",
        "leave: no answer in 0.1 s",
    ]
