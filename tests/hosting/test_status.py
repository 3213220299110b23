import asyncio
import json
import re
import signal
import subprocess
from importlib.metadata import version

import httpx
import pytest

from cellrace_store import keys
from cellrace_store.format import FORMAT
from loadtests.support.processes import CELLRACE, environment, free_port, service, wait_for
from tests.hosting.tools import cellrace, client_of, output_of, refusal_of
from tests.support.sockets import greeted_socket, is_ready

SERVICE_IS_MISSING = r'cellrace_problems{kind="service".*} [1-9]'


def test_a_working_server_shows_its_processes_and_no_deal(server):
    status = json.loads(output_of("status", "--json", "--data", server.data))
    assert (status["durable"], status["cluster"]) == (True, False)
    assert [len(status[kind]) for kind in ("gateways", "workers", "daily_services")] == [2, 2, 1]
    assert {partition["owner"] for partition in status["partitions"]} == set(status["workers"])
    assert list(status["days"].values()) == [True] * 4
    text = output_of("status", data=server.data)
    processes = status["gateways"] + status["workers"] + status["daily_services"]
    assert all(f"{process} ({version('cellrace')})" in text for process in processes)
    site = httpx.get(f"{server.url}/api/site", trust_env=False).json()
    assert site["version"] == version("cellrace")


async def test_watching_shows_the_connections_and_the_moves_as_they_come(server):
    command = [*CELLRACE, "status", "--watch", "--json", "--data", server.data]
    watch = await asyncio.create_subprocess_exec(
        *command,
        env=environment(),
        stdout=subprocess.PIPE,
        # A test run that a shell put in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        async with greeted_socket(server.url) as player, asyncio.timeout(60):
            room, seq = (await player.ask("create", mode="solo", deal=1))["room"], 1
            load = {"p99": None}
            while load["p99"] is None or not load["connections"]:
                await player.play(room, ["1a", "undo"], seq)
                seq, load = seq + 2, json.loads(await watch.stdout.readline())["load"]
    finally:
        watch.send_signal(signal.SIGINT)
        await watch.communicate()
    assert 0 < load["median"] <= load["p99"]
    assert load["moves_per_second"] > 0
    assert {each["service"] for each in load["processes"]} == {"gateway", "game", "daily"}
    assert watch.returncode == 130


def test_a_neglected_store_shows_each_of_its_problems(new_redis):
    url, partition = new_redis(appendfsync="everysec").url, keys.PartitionKeys(1)
    assert "there is no store" in refusal_of("status", redis=url)
    with client_of(url) as client:
        client.hset(keys.META, mapping={"format": 1, "partitions": 2})
        client.xadd(partition.commands, {"c": ""}, f"{1000 * (client.time()[0] - 60)}-0")
        client.xadd(partition.results, {"r": ""}, f"{1000 * (client.time()[0] - 60)}-0")
        client.lpush(partition.unreadable, "")
    text = output_of("status", redis=url)
    for problem in (
        "appendfsync is everysec",
        "no game worker is running",
        r"partition 1 is \d{2,3}\.\d s behind",
        r"partition 1 has a result that has waited \d{2,3} s",
        "partition 1 has set unreadable data aside",
        r"\d{4}-\d\d-\d\d has no deal yet",
        "seahaven has no deals to draw",
    ):
        assert re.search(f"^Problem: .*{problem}", text, re.MULTILINE), text
    assert "partition 0" not in text


def stamped(server):
    with client_of(server.url) as client:
        client.hset(keys.META, mapping={"format": FORMAT, "partitions": 1})
    return server.url


@pytest.mark.parametrize(
    ("settings", "denies_config", "durable", "words"),
    [
        ({"no_appendfsync_on_rewrite": "yes"}, False, False, "no-appendfsync-on-rewrite is yes"),
        ({}, True, None, "durability is unknown: see that it has appendfsync always"),
        ({"appendonly": "no"}, True, False, "appendonly is no"),
    ],
)
def test_durability_is_told_as_far_as_it_is_known(
    settings, denies_config, durable, words, new_redis
):
    url = stamped(new_redis(**settings))
    if denies_config:
        with client_of(url) as client:
            client.execute_command("ACL", "SETUSER", "default", "-config")
    status = json.loads(output_of("status", "--json", redis=url))
    assert status["durable"] is durable
    assert any("can lose" in problem for problem in status["problems"]) is (durable is False)
    assert words in output_of("status", redis=url)


def test_a_full_redis_is_read_and_named(new_redis):
    url = stamped(new_redis())
    with client_of(url) as client:
        client.config_set("maxmemory", 1)
    assert "Problem: Redis is full" in output_of("status", redis=url)


def test_a_check_counts_a_redis_that_is_away_as_a_problem():
    done = cellrace("status", "--check", "--json", redis=f"redis://127.0.0.1:{free_port()}")
    assert done.returncode == 1
    assert "cannot reach Redis" in json.loads(done.stdout)["problems"][0]


def test_a_daily_service_that_is_late_or_paused_shows_wherever_a_host_looks(redis_url, tmp_path):
    port, log = free_port(), tmp_path / "log"
    url, front = f"http://127.0.0.1:{port}", {"port": port, "metrics": f"127.0.0.1:{free_port()}"}

    def get(path):
        return httpx.get(url + path, trust_env=False, timeout=30)

    def metrics():
        return httpx.get(f"http://{front['metrics']}/metrics", trust_env=False, timeout=30).text

    def check():
        return cellrace("status", "--check", redis=redis_url)

    with service("gateway", redis_url, log, **front), service("game", redis_url, log):
        wait_for(lambda: "Serving" in log.read_text(), "the gateway")
        wait_for(lambda: get("/readyz").json().get("reason") == "deals_unproved", "a worker")
        with service("daily", redis_url, log, par_seconds=0.05) as daily:
            wait_for(lambda: is_ready(url), "the deals")
            with client_of(redis_url) as client:
                assert client.hlen(keys.DAILY_DEALS)
            wait_for(lambda: check().returncode == 0, "a clean check")
            wait_for(lambda: not re.search(SERVICE_IS_MISSING, metrics()), "a look")
            logged = len(log.read_text())

            daily.popen.send_signal(signal.SIGSTOP)
            wait_for(lambda: "no daily service is running" in log.read_text()[logged:], "the log")
            assert re.search(SERVICE_IS_MISSING, metrics())
            assert (check().returncode, cellrace("status", redis=redis_url).returncode) == (1, 0)
            assert is_ready(url), "moves are still carried"
