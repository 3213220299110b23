"""Every query of the Grafana dashboard, put to a real Prometheus that scrapes a busy server."""

import asyncio
import json
import math
import shutil
import subprocess

import httpx
import yaml

from loadtests.support.processes import Process, environment, free_port
from loadtests.visits import pages, roles
from loadtests.visits.site import Site, files_of
from loadtests.visits.waits import Waits
from tests.hosting.tools import ROOT, program
from tests.support.sockets import call

DEPLOY = ROOT / "deploy"
PANELS = json.loads((DEPLOY / "grafana" / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]


def prometheus(folder, port, target):
    """It has the settings of deploy/, but for its target and for how often it scrapes."""
    settings = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())
    settings["global"]["scrape_interval"] = "1s"
    settings["scrape_configs"][0]["static_configs"][0]["targets"] = [target]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
    shutil.copy(DEPLOY / "alerts.yml", folder)
    command = [program("prometheus"), "--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    return Process([*command, f"--web.listen-address=127.0.0.1:{port}"], folder / "log")


async def has_a_number(url, query):
    asked = {"query": query.replace("$__rate_interval", "30s")}
    try:
        answer = await call(url, "GET", "/api/v1/query", params=asked)
    except httpx.ConnectError:
        return False
    if answer.status_code == 503:
        return False
    found = answer.raise_for_status().json()["data"]["result"]
    return any(math.isfinite(float(series["value"][1])) for series in found)


async def test_every_query_of_the_dashboard_has_an_answer_under_load(server, tmp_path):
    waits, port, unanswered = Waits(), free_port(), QUERIES
    site = Site(server.url, await files_of(server.url), waits.record, think=0.02)
    with prometheus(tmp_path, port, server.metrics_url.removeprefix("http://")):
        for _ in range(30):
            await asyncio.gather(*(roles.visit(site, pages.daily) for _ in range(5)))
            await call(server.url, "GET", "/api/no-such-route")
            url = f"http://127.0.0.1:{port}"
            if not (unanswered := [q for q in unanswered if not await has_a_number(url, q)]):
                break
    assert (unanswered, dict(waits.faults)) == ([], {})


def test_the_monitoring_profile_mounts_files_that_exist_and_is_not_public():
    command = [program("docker-compose"), "--profile", "monitoring", "config", "--format", "json"]
    said = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, check=True)
    services = json.loads(said.stdout)["services"]
    volumes = services["prometheus"]["volumes"] + services["grafana"]["volumes"]
    assert all((ROOT / each["source"]).is_file() for each in volumes if each["type"] == "bind")
    assert "ports" not in services["prometheus"]
    assert [port["host_ip"] for port in services["grafana"]["ports"]] == ["127.0.0.1"]
