"""Locust runs in processes of its own, since importing it patches a process for gevent."""

import csv
import subprocess
import sys

from loadtests.scenario import ROOT
from tests.support.sockets import call

MISJUDGED_VISIT = """
import sys
from contextlib import suppress
from locust.env import Environment
from cellrace_engine import Game
from cellrace_protocol import messages, requests
from loadtests import visitor

environment = Environment()
environment.events.request.add_listener(lambda name, exception, **_: print(name, exception))
guest = visitor.Visitor(environment)
guest.connect(*sys.argv[1:])
guest.ask(requests.Create("solo", deal=1), messages.Room)
guest.play(Game(1), 1, "1a")
with suppress(visitor.GaveUp):
    guest.play(Game(2), 2, "2b")
with suppress(visitor.GaveUp):
    guest.play(Game(1), 9, "3c")
visitor.PATIENCE_SECONDS = 0.1
with suppress(visitor.GaveUp):
    guest.ask(requests.Leave(guest.room.room), messages.Room)
"""


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_a_distributed_scenario_plays_real_games_and_leaves_a_report(tmp_path):
    options = ["--users=13", "--seconds=12", "--think=0.005", "--processes=2"]
    done = python("-m", "loadtests.scenario", *options, f"--reports={tmp_path}")
    assert "2 workers connected" in done.stderr
    for kind in "DailyPlayer", "RacingPair", "EventPlayer", "Spectator", "MidnightPlayer":
        assert f'"{kind}": 0' not in done.stderr
        assert f'"{kind}": ' in done.stderr
    with (tmp_path / "mixed_stats.csv").open() as stats:
        rows = {row["Name"]: row for row in csv.DictReader(stats)}
    assert {"create", "play", "next", "/api/rooms"} <= rows.keys()
    assert rows["Aggregated"]["Failure Count"] == "0"
    assert '"history"' in (tmp_path / "mixed.html").read_text()


async def test_a_wrong_refused_or_missing_answer_is_a_failure(server):
    token = (await call(server.url, "POST", "/api/players", json={})).json()["token"]
    assert python("-c", MISJUDGED_VISIT, server.url, token).stdout.splitlines()[3:] == [
        "play None",
        "play a wrong Played",
        "play answered with Refused out_of_order",
        "leave no answer in 0.1 s",
    ]
