"""The players of a private site, where a proxy signs people in and names them in a header.

A colleague is known by a digest of that name. One key leads from the digest to their player, and
the field `colleague` of an account says whose tokens it has: their own player's, or their bot's.
"""

from cellrace_protocol.bodies.players import Identity
from cellrace_protocol.errors import RequestError
from cellrace_store import keys
from cellrace_store.data.devices import Devices
from cellrace_store.data.players import Account, Players, banned_error
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection


class Colleagues:
    def __init__(self, connection: Connection, players: Players, devices: Devices) -> None:
        self._connection = connection
        self._players = players
        self._devices = devices

    async def sign_in(self, colleague: str, name: str, label: str, token: str | None) -> Identity:
        """Return a token of the colleague's player.

        A colleague who has no player takes over the one of `token`, if that is nobody's yet. So
        people keep their history when a site becomes private. Otherwise one is made with `name`.
        """
        last, account = await self._player_of(colleague)
        if account is None:
            first = await self._take_over(colleague, token) or await self._create(
                colleague, name, False, label
            )
            await self._players.keep(first.id)
            if await lua.swap(self._connection, keys.colleague(colleague), old=last, new=first.id):
                return first
            # Another of their devices has signed in meanwhile.
            if first.token != token:
                await self._players.delete(first.id)
            _, account = await self._player_of(colleague)
        added = account and await self._devices.add_for_colleague(account.person.id, label)
        if not account or not added:
            raise RequestError("unavailable", "your player has just been deleted: try again")
        return Identity(account.person.id, account.person.name, added)

    async def add_bot(self, colleague: str, name: str, label: str) -> Identity:
        """Make a bot, whose token works only with this colleague's sign-in."""
        await self._player_of(colleague)
        return await self._create(colleague, name, True, label)

    async def forget(self, player: str) -> None:
        """Before a player is deleted: their colleague's next sign-in will make a new one."""
        if stored := await self._connection.call("HGET", keys.player(player).account, "colleague"):
            await lua.swap(self._connection, keys.colleague(stored.decode()), old=player, new="")

    async def _player_of(self, colleague: str) -> tuple[str, Account | None]:
        """Return the stored id and its account. A colleague whose player is banned is refused."""
        player = (await self._connection.call("GET", keys.colleague(colleague)) or b"").decode()
        account = await self._players.account(player)
        if account and account.banned:
            raise banned_error()
        return player, account

    async def _create(self, colleague: str, name: str, is_bot: bool, label: str) -> Identity:
        identity = await self._players.create(name, is_bot, label)
        await self._bind(identity.id, colleague)
        return identity

    async def _take_over(self, colleague: str, token: str | None) -> Identity | None:
        if token is None:
            return None
        try:
            person = await self._players.authenticate(token)
        except RequestError:
            return None
        if person.bot or not await self._bind(person.id, colleague):
            return None
        return Identity(person.id, person.name, token)

    async def _bind(self, player: str, colleague: str) -> bool:
        account = keys.player(player).account
        return await lua.bind_colleague(self._connection, account, colleague=colleague)
