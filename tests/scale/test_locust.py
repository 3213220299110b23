"""Locust runs in processes of its own, since importing it patches a process for gevent."""

import csv
import json
import re
import subprocess
import sys

from loadtests.scenario import ROOT, USERS


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_a_distributed_scenario_plays_real_games_and_leaves_a_report(tmp_path):
    options = ["--users=16", "--seconds=12", "--think=0.005", "--processes=2"]
    done = python("-m", "loadtests.scenario", *options, f"--reports={tmp_path}")
    assert "2 workers connected" in done.stderr
    spawned = json.loads(re.findall(r"All users spawned: (\{.*\})", done.stderr)[-1])
    assert {kind for kind, count in spawned.items() if count} == set(USERS["mixed"])
    with (tmp_path / "mixed_stats.csv").open() as stats:
        rows = {row["Name"]: row for row in csv.DictReader(stats)}
    assert {"create", "play", "next", "duel", "/static/*", "/api/rooms"} <= rows.keys()
    assert rows["Aggregated"]["Failure Count"] == "0"
    assert '"history"' in (tmp_path / "mixed.html").read_text()
