"""`cellrace serve` as a user runs it, on a free port."""

import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from cellrace.private_redis import PrivateRedis
from cellrace_store import keys
from loadtests.support.processes import CELLRACE, Process, environment, wait_for
from tests.support.deals import stock

READY = "cellrace is ready at "
# Long enough for a page or a client to act during it.
COUNTDOWN_SECONDS = 1


@dataclass
class Server:
    url: str
    data: Path
    process: Process
    log: Path

    @property
    def metrics_url(self):
        return self.process.announced_url("The metrics are at ").removesuffix("/metrics")

    @property
    def redis_url(self):
        return PrivateRedis(self.data).url

    @property
    def archive_url(self):
        return PrivateRedis(self.data).archive_url


@contextmanager
def serve(folder, *flags, stocked=True, **settings):
    """Run a server with its data under `folder`. `settings` become CELLRACE_* variables."""
    data, log = Path(folder) / "data", Path(folder) / f"serve-{time.monotonic_ns()}.log"
    defaults = {"port": 0, "data": data, "rate_limits": "off", "par_seconds": 0.2}
    defaults |= {"countdown": COUNTDOWN_SECONDS}
    defaults["metrics"] = "127.0.0.1:0"
    is_private = "redis" not in settings and "--redis" not in flags
    with Process([*CELLRACE, "serve", *flags], log, environment(**defaults | settings)) as process:
        if stocked and is_private:
            _stock_when_stamped(PrivateRedis(data).url)
        yield Server(process.announced_url(READY, 150), data, process, log)


def _stock_when_stamped(url):
    def is_stamped():
        with suppress(RedisError):
            return client.exists(keys.META)

    with Redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 0)) as client:
        wait_for(is_stamped, "the store")
        stock(client)
