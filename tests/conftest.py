import asyncio
import functools
import io
import itertools
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from cellrace.main import main
from loadtests.support.processes import PostgresServer, RedisServer
from tests.support.services import open_store
from tests.support.stack import serve

TESTS = Path(__file__).parent
# Less than pytest-timeout's limit, which also counts the start of the test's servers.
BROWSER_TEST_SECONDS = 150
SLOWEST_FIRST = ["reliability", "browser", "scale", "extra", "hosting", "gateway", "cli"]

# scripts/test leaves these files and folders to scripts/test-extra, so that it stays quick.
SLOW = (
    "browser/test_absence.py",
    "browser/test_daily.py",
    "browser/test_kept_games.py",
    "browser/test_race.py",
    "browser/test_regulars.py",
    "browser/test_rivals.py",
    "browser/test_visit_model.py",
    "browser/test_watch.py",
    "browser/test_webkit.py",
    "cli/test_serve.py",
    "client/test_bots.py",
    "extra",
    "gateway/events/test_secrets.py",
    "gateway/test_own_site.py",
    "gateway/tracked/test_mix.py",
    "hosting/test_backup.py",
    "hosting/test_backup_history.py",
    "hosting/test_fixtures.py",
    "hosting/test_servers.py",
    "reliability/test_faults.py",
    "scale",
    "simulation",
)


def pytest_ignore_collect(collection_path, config):
    """tests/extra needs more than apt, pip and npm give, so it runs only when it is asked for."""
    if collection_path == TESTS / "extra" and config.option.markexpr != "slow":
        return True
    return None


def pytest_sessionstart(session):
    """Bundle the pages if their sources have changed, once for all runners."""
    if not hasattr(session.config, "workerinput"):
        subprocess.run(["node", TESTS.parent / "clients/web/build.js"], check=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Runners take files in this order. A folder stays together, so its servers start once each."""
    order = {folder: index for index, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: order.get(item.path.relative_to(TESTS).parts[0], len(order)))
    for item in items:
        if any(item.path.is_relative_to(TESTS / path) for path in SLOW):
            item.add_marker("slow")
        if "shared_browser" in item.fixturenames:
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)
            item.obj = within_patience(item.obj)


def within_patience(test):
    """pytest-timeout's report shows only the event loop. This shows the line that was waiting."""

    @functools.wraps(test)
    async def bounded(*given, **named):
        async with asyncio.timeout(BROWSER_TEST_SECONDS):
            await test(*given, **named)

    return bounded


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
def new_redis(tmp_path):
    """Starts an empty Redis with the given settings, which stops with the test."""
    numbers = itertools.count()
    with ExitStack() as stack:
        yield lambda program="redis-server", **settings: stack.enter_context(
            RedisServer(tmp_path / f"redis-{next(numbers)}", program, **settings)
        )


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """One PostgreSQL for a runner's tests, of which each takes a `new_database()`."""
    with PostgresServer(tmp_path_factory.mktemp("postgres"), fsync="off") as running:
        yield running


@pytest.fixture
async def store(redis_url):
    opened = await open_store(redis_url)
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
