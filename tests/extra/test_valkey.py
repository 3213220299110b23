import json

from tests.hosting.test_backup import check_round_trip, check_snapshots_under_writes
from tests.hosting.test_servers import race_and_back_up
from tests.hosting.tools import output_of, program


async def test_a_race_runs_on_valkey(new_redis, tmp_path):
    url = new_redis(program("valkey-server")).url
    await race_and_back_up(url, tmp_path)
    assert json.loads(output_of("status", "--json", redis=url))["durable"]


def test_a_backup_goes_through_valkey_unchanged(new_redis, tmp_path):
    check_round_trip(new_redis, tmp_path, [("--redis", new_redis(program("valkey-server")).url)])


async def test_a_snapshot_of_valkey_under_constant_writes_is_one_moment(new_redis):
    await check_snapshots_under_writes(new_redis(program("valkey-server"), appendonly="no").url)
