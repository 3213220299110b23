"""One stack made from docker-compose.yml: two gateways, three workers, and the real Caddy."""

import json
import ssl
from collections import Counter
from contextlib import ExitStack

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from cellrace_client import Client, RequestError
from cellrace_gateway.access.addresses import PLAYERS
from cellrace_store import keys
from loadtests.support.processes import wait_for
from tests.extra.compose import GATEWAYS, Compose, configured
from tests.hosting.tools import client_of, output_of
from tests.support.games import daily_race
from tests.support.lines import winning_line
from tests.support.sockets import bare_socket

REPLICAS = {"daily": 1, "game": 3, "gateway": 2}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    compose = Compose(
        tmp_path_factory.mktemp("compose"),
        "CELLRACE_PAR_SECONDS=0.2\nCELLRACE_ARCHIVE_LINGER=1\nCELLRACE_COUNTDOWN=1\n",
    )
    with ExitStack() as running:
        assert not compose.is_healthy("redis")
        running.enter_context(compose.redis())
        wait_for(lambda: compose.is_healthy("redis"), "Redis to be healthy")
        running.enter_context(compose.postgres())
        assert compose.is_healthy("postgres")
        for name, count in REPLICAS.items():
            assert not compose.is_healthy(name)
            for replica in range(count):
                running.enter_context(compose.service(name, replica))
        ports, _ = running.enter_context(compose.caddy(compose.services))
        compose.url = f"http://127.0.0.1:{ports[80]}"

        def is_whole():
            status = status_of(compose)
            owners = {partition["owner"] for partition in status["partitions"]}
            return not status["problems"] and (len(owners), len(status["gateways"])) == (3, 2)

        wait_for(is_whole, "every service to work")
        yield compose


def status_of(stack):
    return json.loads(
        output_of("status", "--json", redis=stack.redis_url, archive=stack.archive_url)
    )


def samples_at(stack, gateway):
    text = httpx.get(f"http://{gateway}:{stack.metrics_port}/metrics", trust_env=False).text
    return [each for family in text_string_to_metric_families(text) for each in family.samples]


def total(samples, name, **labels):
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_only_caddy_is_published_and_both_stores_keep_their_data_in_volumes(stack):
    services = stack.services
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert {port["host_ip"] for port in services["caddy"]["ports"]} == {"0.0.0.0"}
    assert not any("container_name" in service for service in services.values())
    for name, folder in {"redis": "/data", "postgres": "/var/lib/postgresql/data"}.items():
        assert [(v["type"], v["target"]) for v in services[name]["volumes"]] == [("volume", folder)]
    assert status_of(stack)["durable"]


def test_the_file_for_ipv6_publishes_on_it_and_changes_whom_gateways_believe(tmp_path):
    dotenv = "COMPOSE_FILE=docker-compose.yml:deploy/ipv6.compose.yml\n"
    services = configured(tmp_path, dotenv)
    published = {(port["host_ip"], port["target"]) for port in services["caddy"]["ports"]}
    assert published == {(host, port) for host in ("0.0.0.0", "::") for port in (80, 443)}
    plain, changed = services["game"]["environment"], services["gateway"]["environment"]
    assert changed == plain | {
        "CELLRACE_HOST": "::",
        "CELLRACE_PROXIES": plain["CELLRACE_PROXIES"] + ",fd00::/8",
    }


def test_redis_is_asked_to_rewrite_its_file(stack):
    with client_of(stack.redis_url) as client, stack.redis_rewrite():
        wait_for(lambda: client.info()["aof_rewrites"], "a rewrite")


def test_every_health_check_passes(stack):
    for name in REPLICAS:
        wait_for(lambda name=name: stack.is_healthy(name), f"{name} to be healthy", 20)


async def test_a_race_runs_through_caddy(stack):
    await daily_race(stack.url)
    wait_for(lambda: status_of(stack)["history"]["games"], "the race to reach PostgreSQL")


def test_caddy_reaches_both_gateways_passes_a_stopped_one_and_hides_the_metrics(stack):
    with (
        stack.caddy(stack.services, [*GATEWAYS, "127.0.0.4"]) as (ports, _),
        httpx.Client(base_url=f"http://127.0.0.1:{ports[80]}", trust_env=False) as http,
    ):
        assert http.get("/metrics").status_code == 404
        assert {http.get("/api/none").status_code for _ in range(40)} == {404}
    for gateway in GATEWAYS:
        samples = samples_at(stack, gateway)
        own = samples[0].labels["process"]
        assert total(samples, "cellrace_refusals_total", code="not_found", process=own) > 0


def test_behind_caddy_each_address_has_its_own_limit_whatever_its_headers_say(stack):
    def new_player(address, claimed):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address)) as http:
            headers = {"X-Forwarded-For": claimed}
            return http.post(f"{stack.url}/api/players", headers=headers).status_code

    assert new_player("127.0.0.7", "127.0.0.7") == 201
    with client_of(stack.redis_url) as client:
        salt = client.get(keys.SALT).decode()
        client.set(keys.allowance("new-players", "127.0.0.8", salt), PLAYERS.count - 1, ex=60)
    assert new_player("127.0.0.8", "127.0.0.9") == 201
    assert new_player("127.0.0.8", "127.0.0.9") == 429
    assert new_player("127.0.0.9", "127.0.0.8") == 201


async def test_a_site_name_turns_tls_on(stack, tmp_path):
    with stack.caddy(configured(tmp_path, "CELLRACE_SITE=localhost\n")) as (ports, data):
        wait_for(lambda: list(data.glob("certificates/*/localhost/*.crt")), "a certificate")
        tls = ssl.create_default_context(cafile=data / "pki/authorities/local/root.crt")
        url = f"https://localhost:{ports[443]}"
        async with httpx.AsyncClient(verify=tls, trust_env=False) as http:
            plain = await http.get(f"http://localhost:{ports[80]}/")
            assert plain.headers["Location"].startswith("https://localhost")
            token = (await http.post(f"{url}/api/players")).json()["token"]
        async with bare_socket(url, ssl=tls) as socket:
            await socket.ask("hello", token=token)
            room = await socket.ask("create", mode="solo", deal=1)
            assert (await socket.play(room["room"], winning_line(1)))["tally"]["status"] == "won"


async def test_each_gateway_serves_the_metrics_of_all_six_processes(stack):
    def counts(gateway):
        samples = samples_at(stack, gateway)
        return {
            "connections": total(samples, "cellrace_connections"),
            "moves": total(samples, "cellrace_moves_total"),
            "latencies": total(samples, "cellrace_acknowledgement_seconds_count"),
            "refusals": total(samples, "cellrace_refusals_total", code="nothing_to_undo"),
            "hints": total(samples, "cellrace_solver_seconds_count", task="hint"),
        }

    wait_for(lambda: counts(GATEWAYS[0]) == counts(GATEWAYS[1]), "the last reports", 20)
    before = counts(GATEWAYS[0])
    urls = [f"http://{gateway}:{stack.gateway_port}" for gateway in GATEWAYS]
    async with Client(urls[0]) as first, Client(urls[1]) as second:
        for client in (first, second):
            room = await client.create(deal=1)
            with pytest.raises(RequestError):
                await room.play("undo")
            await room.hint()
            for command in winning_line(1)[:5]:
                await room.play(command)
        added = {"moves": 10, "latencies": 10, "refusals": 2, "hints": 2}
        wanted = {name: before[name] + count for name, count in added.items()} | {"connections": 2}
        wait_for(lambda: all(counts(each) == wanted for each in GATEWAYS), f"{wanted}", 20)

    samples = samples_at(stack, GATEWAYS[1])
    assert all(sample.name.startswith("cellrace_") for sample in samples)
    processes = {(sample.labels["service"], sample.labels["process"]) for sample in samples}
    assert Counter(service for service, _ in processes) == {**REPLICAS, "redis": 1}
    lags = [sample for sample in samples if sample.name == "cellrace_stream_lag_seconds"]
    assert {sample.labels["partition"] for sample in lags} == set("0123")
    changes = Counter()
    for change in ("acquired", "released", "lost"):
        changes[change] = total(samples, "cellrace_lease_changes_total", change=change)
    assert changes["acquired"] - changes["released"] - changes["lost"] == 4
    assert total(samples, "cellrace_solver_seconds_count", service="daily", task="proof") > 0


def test_every_log_line_is_json_that_names_its_service(stack):
    for name in REPLICAS:
        lines = [
            json.loads(line)
            for log in stack.folder.glob(f"{name}-*.log")
            for line in log.read_text().splitlines()
        ]
        assert lines or name == "daily"
        for line in lines:
            assert line.keys() == {"time", "level", "service", "pid", "logger", "message"}
            assert line["service"] == name
