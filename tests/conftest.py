import io
import sys

import pytest

from cellrace.main import main
from cellrace_store.store import Store
from loadtests.processes import RedisServer
from tests.support.stack import serve

SLOWEST_FIRST = ["browser", "reliability", "hosting", "scale", "gateway", "cli"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give each folder to one runner, so that its servers start once, and start with the slow."""
    order = {folder: index for index, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: order.get(item.path.parent.name, len(order)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Two gateways and two workers on a private Redis, with the rate limits off."""
    with serve(tmp_path_factory.mktemp("server"), gateways=2, workers=2) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def redis_url(tmp_path):
    """An empty, durable Redis."""
    with RedisServer(tmp_path / "redis") as running:
        yield running.url


@pytest.fixture
async def store(redis_url):
    opened = await Store.open(redis_url)
    await opened.prepare()
    yield opened
    await opened.close()


@pytest.fixture
def cellrace(monkeypatch, capsys):
    """Run the command in this process, and give its status, output and errors."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["cellrace", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run
