"""A club as its member finds it. To anyone else it is `not_found`."""

from dataclasses import dataclass

from cellrace_gateway.api.calls import Call
from cellrace_protocol.bodies.clubs import Member
from cellrace_protocol.errors import RequestError
from cellrace_protocol.namesakes import told_apart
from cellrace_store.data.clubs import StoredClub
from cellrace_store.store import Store


@dataclass(frozen=True)
class OwnClub:
    stored: StoredClub
    members: dict[str, Member]


async def members_of(store: Store, club: StoredClub) -> dict[str, Member]:
    """Banned members are left out. If that leaves no admin, the oldest member acts as one."""
    names = told_apart(await store.players.named(club.members))
    shown = {player: own for player, own in club.members.items() if not names[player].deleted}
    has_admin = any(own.admin for own in shown.values())
    return {
        player: Member(
            player,
            names[player].name,
            tag=names[player].tag,
            admin=own.admin or not (has_admin or index),
            joined_at=own.joined_at,
        )
        for index, (player, own) in enumerate(shown.items())
    }


async def own_club(call: Call, club_id: str | None = None, as_admin: bool = False) -> OwnClub:
    club = await call.gateway.clubs.get(club_id or call.path["club"])
    if club is None or call.player not in club.members:
        raise RequestError("not_found", "there is no such club")
    members = await members_of(call.store, club)
    if as_admin and not members[call.person.id].admin:
        raise RequestError("forbidden", "only an admin of the club may do that", "not_admin")
    return OwnClub(club, members)
