"""The moderators' queue: names and results that were reported, or that the server suspects."""

import msgspec

from cellrace_protocol.bodies.moderation import Case, QuestionedGame, Subject, Suspicion
from cellrace_store import keys
from cellrace_store.clock import Clock
from cellrace_store.data.players import Account, Players
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument
from cellrace_store.schema.room_log import RoomRecord

REPORTED_CASES = 1000
# A flood of reports leaves room for the server's own.
CASES = 2000
REPORTS_IN_CASE = 100

# While a player is banned, each of their cases is a field of their account that starts with this.
_ASIDE = "case:"
_encode = msgspec.msgpack.encode
_decode_game = msgspec.msgpack.Decoder(QuestionedGame | None).decode


class Cases:
    """There is one case for a player's name, and one for each of their results."""

    def __init__(self, connection: Connection, clock: Clock, players: Players) -> None:
        self._connection = connection
        self._clock = clock
        self._players = players

    async def report(self, about: Account, game: QuestionedGame | None, reporter: str) -> bool:
        """A reporter counts once in a case. False where the queue is full."""
        mark = keys.digest(f"{about.person.id} {reporter}")
        return await self._open(about, game, REPORTED_CASES, REPORTS_IN_CASE, f"by:{mark}", "")

    async def suspect(self, about: Account, game: QuestionedGame, reasons: list[Suspicion]) -> bool:
        fields = 2 * REPORTS_IN_CASE
        return await self._open(about, game, CASES, fields, "reasons", _encode(reasons))

    async def page(self, offset: int, limit: int) -> tuple[int, list[Case]]:
        """Newest first. The cases of players who have expired are dropped on the way."""
        while True:
            total, members = await self._connection.page(keys.CASES, offset, limit)
            ids = [member.decode() for member in members]
            accounts = await self._players.accounts(map(_player_of, ids))
            if not await self._close([case for case in ids if _player_of(case) not in accounts]):
                break
        stored = await self._connection.many(("HGETALL", keys.case(case)) for case in ids)
        return total, [
            _case(case, fields, accounts[_player_of(case)])
            for case, fields in zip(ids, stored, strict=True)
            if fields
        ]

    async def close(self, player: str, room: str | None) -> bool:
        """Close the case of a result or, with no room, of the name."""
        case = _case_id(player, room)
        was_aside = await self._connection.call("HDEL", keys.player(player).account, _ASIDE + case)
        return await self._close([case]) or bool(was_aside)

    async def close_all(self, player: str) -> None:
        await self._close(await self._ids_of(player))

    async def close_day(self, player: str, day: str) -> None:
        for fields in (await self._queued(player) | await self._aside(player)).values():
            if (game := _decode_game(fields[b"game"])) and game.day == day:
                await self.close(player, game.room)

    async def set_aside(self, player: str) -> None:
        """Take a banned player's cases out of the queue, and keep them for `reopen`."""
        account = keys.player(player).account
        for case, fields in (await self._queued(player)).items():
            field, value = _ASIDE + case, _encode(fields)
            await lua.set_if_player(self._connection, account, account, field=field, value=value)
            await self._close([case])

    async def reopen(self, player: str) -> None:
        """Put the cases that were set aside back in the queue, which has extra room for them."""
        for case, fields in (await self._aside(player)).items():
            flat = [part for field in fields.items() for part in field]
            if await self._write(case, 2 * CASES, 2 * REPORTS_IN_CASE, flat):
                await self._connection.call("HDEL", keys.player(player).account, _ASIDE + case)

    async def _queued(self, player: str) -> dict[str, dict[bytes, bytes]]:
        ids = await self._ids_of(player)
        stored = await self._connection.many(("HGETALL", keys.case(case)) for case in ids)
        return {case: fields for case, fields in zip(ids, stored, strict=True) if fields}

    async def _aside(self, player: str) -> dict[str, dict[bytes, bytes]]:
        account = await self._connection.call("HGETALL", keys.player(player).account)
        return {
            field.decode().removeprefix(_ASIDE): msgspec.msgpack.decode(stored)
            for field, stored in account.items()
            if field.decode().startswith(_ASIDE)
        }

    async def _ids_of(self, player: str) -> list[str]:
        ids = map(bytes.decode, await self._connection.call("ZRANGE", keys.CASES, 0, -1))
        return [case for case in ids if _player_of(case) == player]

    async def _open(
        self, about: Account, game: QuestionedGame | None, cases: int, fields: int, *more: Argument
    ) -> bool:
        case, now = _case_id(about.person.id, game.room if game else None), self._clock.now()
        flat = ("at", now, "name", about.person.name, "game", _encode(game), *more)
        opened = await self._write(case, cases, fields, flat)
        # The case holds a name, and the player may have been deleted since `about` was read.
        if await self._players.account(about.person.id) is None:
            await self._close([case])
        return opened

    async def _write(self, case: str, cases: int, fields: int, flat: lua.Arguments) -> bool:
        return await lua.open_case(
            self._connection,
            keys.CASES,
            keys.case(case),
            case_id=case,
            now=self._clock.now(),
            most_cases=cases,
            most_fields=fields,
            fields=flat,
        )

    async def _close(self, ids: list[str]) -> bool:
        cases = list(map(keys.case, ids))
        return bool(ids and await lua.close_cases(self._connection, keys.CASES, cases, ids=ids))


def subject(account: Account) -> Subject:
    person = account.person
    return Subject(
        id=person.id,
        name=person.name,
        bot=person.bot,
        banned=account.banned,
        locked=account.locked,
        moderator=account.moderator,
        played=None,
        seen_at=account.seen,
    )


def questioned_game(room: str, record: RoomRecord, index: int) -> QuestionedGame:
    seat = record.seats[index]
    seconds = (seat.times[-1] - seat.times[0]) / 1000 if seat.times else 0
    day = record.day if seat.ranked else None
    return QuestionedGame(room, index, day, len(seat.commands), seconds)


def _case(case: str, fields: dict[bytes, bytes], about: Account) -> Case:
    return Case(
        case,
        int(fields[b"at"]),
        subject(about),
        fields[b"name"].decode(),
        _decode_game(fields[b"game"]),
        sum(field.startswith(b"by:") for field in fields),
        msgspec.msgpack.decode(fields[b"reasons"]) if b"reasons" in fields else [],
    )


def _case_id(player: str, room: str | None) -> str:
    return f"{player}:{room or 'name'}"


def _player_of(case: str) -> str:
    return case.partition(":")[0]
