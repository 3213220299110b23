"""A player's devices, and the two codes that add one: for a transfer, and for a recovery."""

import secrets
import unicodedata

from cellrace_protocol.bodies.players import CodeOwner, Device, Identity, Recovered
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store import keys, topics
from cellrace_store.clock import Clock
from cellrace_store.data.players import Players, new_token, unknown_token_error
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

DEVICES = 20
TRANSFER_MS = 600_000
# A recovery code is its player's id, which says where to look, and then 99 random bits.
_ID_LENGTH = 12
_SECRET_LENGTH = 20
_GROUP = 4


class Devices:
    """A code's `key` is its user's own secret. The same code and key again are a retry.

    Each code names the device that made it, so that signing that device out can end the code.
    """

    def __init__(self, connection: Connection, clock: Clock, players: Players) -> None:
        self._connection = connection
        self._clock = clock
        self._players = players

    async def of(self, player: str, current_token: str) -> list[Device]:
        """The one that asks first, and the rest by their last use."""
        topics.depend_on(topics.ACCOUNT + player, topics.PLAYER + player)
        stored = await self._connection.call("HGETALL", keys.player(player).account)
        fields = {field.decode(): value for field, value in stored.items()}
        devices = [
            Device(
                device,
                fields.get(f"label:{device}", b"").decode() or None,
                int(created),
                int(fields.get(f"used:{device}", created)),
                device == keys.digest(current_token),
            )
            for field, created in fields.items()
            if (device := field.removeprefix("token:")) != field
        ]
        return sorted(devices, key=lambda device: (device.current, device.used_at), reverse=True)

    async def set_label(self, player: str, token: str, label: str) -> None:
        account, field = keys.player(player).account, f"label:{keys.digest(token)}"
        await lua.set_if_player(self._connection, account, account, field=field, value=label)
        topics.announce(self._connection, topics.PLAYER + player)

    async def sign_out(self, player: str, device: str, current_token: str) -> None:
        account = keys.player(player).account
        await lua.sign_out(self._connection, account, device=device, by=keys.digest(current_token))

    async def offer_transfer(self, player: str, token: str) -> str:
        code, origin = keys.random_id(10).upper(), f"{player}:{keys.digest(token)}"
        await self._connection.call("SET", keys.transfer(code), origin, "PX", TRANSFER_MS)
        return code

    async def offer_recovery(self, player: str, token: str, *, replace: bool) -> str:
        """A new code, which replaces another only with `replace`. Its player never expires."""
        code, account = _new_recovery_code(player), keys.player(player).account
        await self._players.keep(player)
        digest, device = keys.digest(_plain(code)), keys.digest(token)
        outcome = await lua.set_recovery(
            self._connection, account, code=digest, device=device, replace=replace
        )
        topics.announce(self._connection, topics.PLAYER + player)
        if outcome == "signed_out":
            raise unknown_token_error()
        if outcome == "exists":
            raise RequestError("forbidden", "you already have a recovery code", "has_recovery_code")
        return code

    async def owner_of(self, code: str, key: str | None) -> CodeOwner | None:
        """Whose a code of either kind is, if it would work. It is not used up."""
        code = _plain(code)
        receipt = _receipt(code, key)
        if stored := await self._connection.call("GET", keys.transfer(code)):
            origin, _, taker = stored.decode().partition(" ")
            owner, _, maker = origin.partition(":")
            is_good = taker == receipt
            if not taker:
                account = keys.player(owner).account
                is_good = await self._connection.call("HEXISTS", account, f"token:{maker}")
            player = await self._player(owner) if is_good else None
            return CodeOwner("transfer", player) if player else None
        owner = code[:_ID_LENGTH].lower()
        if not keys.is_player_id(owner):
            return None
        digest, last = await self._connection.call(
            "HMGET", keys.player(owner).account, "recovery", "recovered"
        )
        is_good = digest == keys.digest(code).encode() or (last or b"").startswith(receipt.encode())
        player = await self._player(owner) if is_good else None
        return CodeOwner("recovery", player) if player else None

    async def take_transfer(self, code: str, key: str | None, label: str) -> Identity | None:
        code = _plain(code)
        receipt = _receipt(code, key)
        origin = await lua.take_transfer(self._connection, keys.transfer(code), receipt=receipt)
        owner, _, maker = (origin or "").partition(":")
        player = await self._player(owner)
        token = player and await self._add_token(player.id, "transferred", receipt, label, maker)
        return Identity(player.id, player.name, token) if player and token else None

    async def recover(self, code: str, key: str | None, label: str) -> Recovered | None:
        owner = await self.owner_of(code, key)
        if owner is None or owner.kind != "recovery":
            return None
        player, code = owner.player, _plain(code)
        fresh = _new_recovery_code(player.id)
        digests = (keys.digest(code), keys.digest(_plain(fresh)))
        token = await self._add_token(player.id, "recovered", _receipt(code, key), label, *digests)
        return Recovered(player.id, player.name, token, fresh) if token else None

    async def add_for_colleague(self, player: str, label: str) -> str | None:
        """One more token, with no code: a private site's proxy has vouched for its owner."""
        return await self._add_token(player, "signed_in", secrets.token_hex(), label, "")

    async def _player(self, player: str) -> Player | None:
        account = await self._players.account(player)
        if account and account.banned:
            raise RequestError("not_found", "the code's player is banned", "banned")
        return Player(player, account.person.name) if account else None

    async def _add_token(
        self,
        player: str,
        kind: str,
        receipt: str,
        label: str,
        proof: str,
        next_code: str | None = None,
    ) -> str | None:
        """The devices that were used longest ago make room for it.

        `proof` is the device that made a transfer code, or the digest of a recovery code.
        """
        token = new_token(player)
        added = await lua.add_token(
            self._connection,
            keys.player(player).account,
            kind=kind,
            receipt=receipt,
            device=keys.digest(token),
            label=label,
            now=self._clock.now(),
            most=DEVICES,
            proof=proof,
            next_code=next_code,
        )
        return token if added else None


def _new_recovery_code(player: str) -> str:
    code = (player + keys.random_id(_SECRET_LENGTH)).upper()
    return "-".join(code[start : start + _GROUP] for start in range(0, len(code), _GROUP))


def _plain(code: str) -> str:
    """A code as it was made, whatever its case, spaces and dashes have become."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).upper()


def _receipt(code: str, key: str | None) -> str:
    return keys.digest(f"{code} {key or secrets.token_hex()}")
