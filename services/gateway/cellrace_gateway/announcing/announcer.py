"""Looks for news, and posts each piece once, however many gateways look."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence

from cellrace_gateway.access.links import host_of, is_loopback
from cellrace_gateway.announcing.chats import Chat
from cellrace_gateway.announcing.news import News, Newsroom
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.errors import RequestError
from cellrace_store.data.announcements import Announcements
from cellrace_store.errors import StoreUnavailable

LOOK_SECONDS = 2.0
DAY_LOOK_SECONDS = 20.0
ONLY_HERE = " (This link works only on the server’s own machine. Its host can set --public-url.)"

logger = logging.getLogger(__name__)


class Announcer:
    """A piece is claimed before it is posted. So a crash may lose one, but none comes twice."""

    def __init__(self, gateway: Gateway, chats: Sequence[str], site_url: str) -> None:
        self._newsroom = Newsroom(gateway)
        self._allowances = gateway.store.allowances
        self._announcements = Announcements(gateway.store.connection)
        self._chats = [Chat(url, number) for number, url in enumerate(chats, 1)]
        self._site_url = site_url

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._follow(self._newsroom.of_seeks, LOOK_SECONDS))
            jobs.create_task(self._follow(self._newsroom.of_events, LOOK_SECONDS))
            jobs.create_task(self._follow(self._newsroom.of_yesterday, DAY_LOOK_SECONDS))

    async def _follow(self, source: Callable[[], AsyncIterator[News]], seconds: float) -> None:
        while True:
            try:
                async for news in source():
                    await self.post(news)
            except (RequestError, StoreUnavailable) as error:
                logger.debug("The look for news will be repeated: %s", error)
            except Exception:
                logger.exception("The look for news failed")
            await asyncio.sleep(seconds)

    async def post(self, news: News) -> None:
        """News over its limit is left unclaimed, and may be posted later if it is still true."""
        if not await self._announcements.claim(news.subject, news.once_in_ms):
            return
        limit = news.allowance
        if not await self._allowances.spend(limit.kind, "site", limit.count, limit.seconds):
            await self._announcements.release(news.subject)
            return
        warning = ONLY_HERE * is_loopback(host_of(self._site_url))
        for chat in self._chats:
            chat.post(f"{news.text}\n{self._site_url}{news.path}{warning}")
