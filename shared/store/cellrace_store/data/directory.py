"""How moderators find players: among the names chosen last, or by a search of all."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from cellrace_protocol.ids import LOAD_TEST_PREFIX, is_load_test
from cellrace_store import keys
from cellrace_store.clock import Clock
from cellrace_store.data.players import Account, Players
from cellrace_store.redis.connection import Connection

NEWEST_KEPT = 1000
SEARCH_SECONDS = 5.0
KEYS_A_STEP = 500

_ACCOUNTS = keys.player("?" * 12).account


class Directory:
    def __init__(self, connection: Connection, clock: Clock, players: Players) -> None:
        self._connection = connection
        self._clock = clock
        self._players = players

    async def note_name(self, player: str) -> None:
        """The player has just chosen a name."""
        if is_load_test(player):
            return
        await self._connection.many(
            [
                ("ZADD", keys.NEWEST_NAMES, self._clock.now(), player),
                ("ZREMRANGEBYRANK", keys.NEWEST_NAMES, 0, -NEWEST_KEPT - 1),
            ]
        )

    async def forget(self, player: str) -> None:
        await self._connection.call("ZREM", keys.NEWEST_NAMES, player)

    async def newest(self, limit: int) -> list[Account]:
        _, players = await self._connection.page(keys.NEWEST_NAMES, 0, limit)
        return list((await self._players.accounts(map(bytes.decode, players))).values())

    async def search(self, text: str, limit: int) -> tuple[list[Account], bool]:
        """Players with this id or link, or with the text in their name, and whether that is all.

        It reads every account: a search is rare, and an index would outlive those who expire.
        """
        if account := await self._players.account(id_in(text)):
            return [account], True
        wanted, clock = text.strip().casefold(), asyncio.get_running_loop().time
        found: dict[str, Account] = {}
        deadline = clock() + SEARCH_SECONDS
        async with aclosing(self._everyone()) as steps:
            async for players in steps:
                for player, account in (await self._players.accounts(players)).items():
                    if wanted in account.person.name.casefold():
                        found[player] = account
                if len(found) > limit or clock() > deadline:
                    return _latest_first(found)[:limit], False
        return _latest_first(found), True

    async def of_load_tests(self) -> set[str]:
        return {player async for players in self._everyone(LOAD_TEST_PREFIX) for player in players}

    async def _everyone(self, prefix: str = "") -> AsyncGenerator[list[str], None]:
        start, pattern = _ACCOUNTS.index("?"), _ACCOUNTS.replace("?" * len(prefix), prefix, 1)
        async with aclosing(self._connection.scan(pattern, KEYS_A_STEP)) as steps:
            async for names in steps:
                yield [name[start:-1].decode() for name in names]


def id_in(text: str) -> str:
    """The player's id, from itself or from the link to their page."""
    return text.strip().partition("?")[0].partition("#")[0].rstrip("/").rpartition("/player/")[2]


def _latest_first(accounts: dict[str, Account]) -> list[Account]:
    return sorted(accounts.values(), key=lambda account: -account.seen)
