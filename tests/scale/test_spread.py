import pytest

from cellrace.running import allow_many_sockets
from loadtests.bench.spread import MOVES_A_GAME, work_done
from loadtests.support.processes import RedisServer
from tests.support.stack import serve

# Connections and rooms land at random. With 350, a share is all but never 30% off.
# The benchmark `spread` also runs four processes of each kind.
PLAYERS = 350


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    allow_many_sockets()
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


async def test_load_divides_evenly_over_gateways_and_workers(redis, tmp_path):
    size, players = 2, PLAYERS
    with serve(tmp_path, redis=redis.url, gateways=size, workers=size) as server:
        done = await work_done(server, redis.url, size, players)
    assert sum(done["gateway"]) == players * MOVES_A_GAME
    assert sum(done["worker"]) > players * MOVES_A_GAME
    for counts in done.values():
        assert counts == pytest.approx([sum(counts) / size] * size, rel=0.3)
