import pytest

from loadtests.processes import RedisServer


@pytest.fixture
def new_redis(tmp_path):
    """Starts an empty Redis, which stops with the test."""
    started = []

    def start(program="redis-server", **settings):
        started.append(RedisServer(tmp_path / f"redis-{len(started)}", program, **settings))
        started[-1].start()
        return started[-1]

    yield start
    for server in started:
        server.stop()
