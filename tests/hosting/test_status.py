import json
import re

from cellrace_store import keys
from tests.hosting.tools import client_of, output_of, refusal_of


def test_a_working_server_shows_its_processes_and_no_deal(server):
    status = json.loads(output_of("status", "--json", "--data", server.data))
    assert (status["durable"], status["cluster"]) == (True, False)
    assert [len(status[kind]) for kind in ("gateways", "workers", "daily_services")] == [2, 2, 1]
    assert {partition["owner"] for partition in status["partitions"]} == set(status["workers"])
    assert list(status["days"].values()) == [True] * 4
    text = output_of("status", data=server.data)
    assert all(worker in text for worker in status["workers"])


def test_a_neglected_store_shows_each_of_its_problems(new_redis):
    url, partition = new_redis(appendfsync="everysec").url, keys.PartitionKeys(1)
    assert "there is no store" in refusal_of("status", redis=url)
    with client_of(url) as client:
        client.hset(keys.META, mapping={"format": 1, "partitions": 2})
        client.xadd(partition.commands, {"c": ""}, f"{1000 * (client.time()[0] - 60)}-0")
        client.lpush(partition.unreadable, "")
    text = output_of("status", redis=url)
    for problem in (
        "appendfsync is everysec",
        "no game worker is running",
        r"partition 1 is \d{2,3}\.\d s behind",
        "partition 1 has set unreadable data aside",
        r"\d{4}-\d\d-\d\d has no deal yet",
        "seahaven has no deals to draw",
    ):
        assert re.search(f"^Problem: .*{problem}", text, re.MULTILINE), text
    assert "partition 0" not in text
