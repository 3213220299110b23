"""The files in deploy/, each checked with its own tool."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from loadtests.support.processes import wait_for
from tests.hosting.tools import ROOT, output_of, program

DEPLOY = ROOT / "deploy"


def said_by(name, *arguments, **options):
    done = subprocess.run([program(name), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_each_alert_fires_when_it_should_and_none_on_a_healthy_server():
    said_by("promtool", "check", "rules", DEPLOY / "alerts.yml")
    said_by("promtool", "test", "rules", Path(__file__).with_name("alerts.test.yml"))


def test_a_server_has_every_metric_that_the_alerts_read(server, tmp_path):
    def metrics():
        return httpx.get(f"{server.metrics_url}/metrics", trust_env=False).text

    output_of("backup", tmp_path / "backup", data=server.data)
    wait_for(lambda: re.search(r"^cellrace_last_backup\S+ 1", metrics(), re.M), "the backup's time")
    served = set(re.findall(r"^cellrace_\w+", metrics(), re.M))
    assert set(re.findall(r"cellrace_\w+", (DEPLOY / "alerts.yml").read_text())) <= served


def test_the_public_port_has_no_metrics_and_theirs_has_nothing_else(server):
    assert httpx.get(f"{server.url}/metrics", trust_env=False).status_code == 404
    site = f"{server.metrics_url}/api/site"
    assert httpx.get(site, trust_env=False).status_code == 404


@pytest.mark.parametrize(
    "address", ["9100", ":9100", "localhost", "::1:9100", "http://a:1", "a:70000"]
)
def test_the_metrics_need_a_host_and_a_port(address, cellrace):
    status, _, error = cellrace("gateway", "--redis", "unix:///none", "--metrics", address)
    assert (status, "--metrics takes HOST:PORT" in error) == (2, True)


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    units = [tmp_path / unit.name for unit in DEPLOY.glob("cellrace*")]
    for unit in units:
        text = (DEPLOY / unit.name).read_text()
        unit.write_text(text.replace("/opt/cellrace", sys.prefix))
    assert len(units) == 3
    assert "cellrace" not in said_by("systemd-analyze", "verify", *units)
