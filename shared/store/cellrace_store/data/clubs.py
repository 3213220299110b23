"""Clubs and their members. A week's table is not stored: it follows from who was a member then."""

import secrets
from dataclasses import dataclass
from typing import Literal

import msgspec

from cellrace_protocol.bodies.clubs import Weekly
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import CLUBS_OF_A_PLAYER, MAX_MEMBERS
from cellrace_store import keys, topics
from cellrace_store.clock import CLOSING_DELAY, Clock
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.weeks import Week

SECRET_LENGTH = 16
FORMER_MEMBERS = 5000


@dataclass(frozen=True)
class Membership:
    joined_at: int
    admin: bool


@dataclass(frozen=True)
class StoredClub:
    """`members` are in the order of joining."""

    id: str
    name: str
    secret: str
    created_at: int
    weekly: Weekly | None
    members: dict[str, Membership]

    @property
    def invite(self) -> str:
        return f"{self.id}-{self.secret}"


class Clubs:
    """A player's own hash names each club that they are in ("1"), or have been in ("0")."""

    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection
        self._clock = clock

    async def found(self, player: str, name: str) -> str:
        club = keys.random_id()
        await self._note(player, club)
        now, secret = self._clock.now(), keys.random_id(SECRET_LENGTH)
        await lua.found_club(
            self._connection, keys.club(club), player=player, now=now, name=name, secret=secret
        )
        topics.announce(self._connection, topics.CLUB + club, topics.PLAYER + player)
        return club

    async def get(self, club: str) -> StoredClub | None:
        if not keys.is_club_id(club):
            return None
        topics.depend_on(topics.CLUB + club)
        own = keys.club(club)
        (name, secret, created, weekly), stored = await self._connection.many(
            [("HMGET", own.club, "name", "secret", "created", "weekly"), ("HGETALL", own.members)]
        )
        if name is None:
            return None
        fields = sorted(
            (int(v.split()[0]), p.decode(), v.endswith(b"1")) for p, v in stored.items()
        )
        members = {player: Membership(at, admin) for at, player, admin in fields}
        plan = msgspec.msgpack.decode(weekly, type=Weekly) if weekly else None
        return StoredClub(club, name.decode(), secret.decode(), int(created), plan, members)

    async def invited_to(self, invite: str) -> StoredClub | None:
        club = await self.get(invite.partition("-")[0])
        is_right = club and secrets.compare_digest(keys.digest(invite), keys.digest(club.invite))
        return club if is_right else None

    async def is_member(self, club: str, player: str | None) -> bool:
        if player is None or not keys.is_club_id(club):
            return False
        topics.depend_on(topics.CLUB + club)
        return await self._connection.call("HGET", keys.club(club).members, player) is not None

    async def of_player(self, player: str) -> list[StoredClub]:
        """In the order of their joining."""
        topics.depend_on(topics.PLAYER + player)
        named = await self._connection.call("HGETALL", keys.player(player).clubs)
        found = [await self.get(club.decode()) for club, is_in in named.items() if is_in == b"1"]
        clubs = [club for club in found if club and player in club.members]
        return sorted(clubs, key=lambda club: club.members[player].joined_at)

    async def mates(self, player: str) -> list[str]:
        """Everyone else in the player's clubs."""
        return list(
            {mate for club in await self.of_player(player) for mate in club.members} - {player}
        )

    async def roster(self, club: StoredClub, week: Week) -> list[str]:
        """Who counts in that week: the members, or for a past week those at its end."""
        players = [player for player, own in club.members.items() if own.joined_at < week.ends_at]
        stays = await self._connection.call(
            "ZRANGE", keys.club(club.id).former, week.frozen_at, "+inf", "BYSCORE"
        )
        for player, joined_at, _ in (stay.decode().split() for stay in stays):
            if int(joined_at) < week.ends_at:
                players.append(player)
        return players

    async def join(self, club: StoredClub, player: str) -> None:
        if player in club.members:
            return
        await self._note(player, club.id)
        own, now = keys.club(club.id), self._clock.now()
        if code := await lua.join_club(
            self._connection, own, player=player, now=now, secret=club.secret, most=MAX_MEMBERS
        ):
            raise RequestError(code, _REFUSALS[code])
        topics.announce(self._connection, topics.CLUB + club.id, topics.PLAYER + player)

    async def leave(
        self, club: str, player: str, how: Literal["left", "removed", "deleted"]
    ) -> None:
        """Someone who is removed cannot come back by the link that they know."""
        now = self._clock.now()
        await lua.leave_club(
            self._connection,
            keys.club(club),
            player=player,
            now=now,
            frozen_before=Week.of(now - CLOSING_DELAY).starts_at,
            how=how,
            most_former=FORMER_MEMBERS,
        )
        own = keys.player(player)
        await lua.set_if_player(self._connection, own.account, own.clubs, field=club, value=0)
        topics.announce(self._connection, topics.CLUB + club, topics.PLAYER + player)

    async def forget(self, player: str) -> None:
        """Before a player is deleted: take them out of every club, and of its past weeks."""
        for club in await self._connection.call("HKEYS", keys.player(player).clubs):
            await self.leave(club.decode(), player, "deleted")

    async def set_admin(self, club: str, player: str, is_admin: bool) -> bool:
        """False where the player is no member."""
        is_member = await lua.set_admin(
            self._connection, keys.club(club), player=player, is_admin=is_admin
        )
        topics.announce(self._connection, topics.CLUB + club)
        return is_member

    async def renew_invite(self, club: str) -> None:
        await self.set_field(club, "secret", keys.random_id(SECRET_LENGTH))
        await self._connection.call("DEL", keys.club(club).barred)

    async def set_field(self, club: str, field: str, value: str | bytes) -> None:
        """It writes nothing to a club that has gone."""
        own = keys.club(club).club
        await lua.set_if_player(self._connection, own, own, field=field, value=value)
        topics.announce(self._connection, topics.CLUB + club)

    async def _note(self, player: str, club: str) -> None:
        """It comes before the membership, so that a deletion finds every club."""
        if len(await self.of_player(player)) >= CLUBS_OF_A_PLAYER:
            message = f"a player is in at most {CLUBS_OF_A_PLAYER} clubs"
            raise RequestError("too_many_clubs", message, values={"limit": CLUBS_OF_A_PLAYER})
        own = keys.player(player)
        await lua.set_if_player(self._connection, own.account, own.clubs, field=club, value=1)


_REFUSALS = {
    "not_found": "this invitation is wrong, or has been renewed",
    "removed": "an admin has removed you from this club",
    "club_full": f"a club has at most {MAX_MEMBERS} members",
}
