"""Clubs: making and joining one, its members, and its weekly event."""

import asyncio
import re
from contextlib import suppress
from functools import cache
from zoneinfo import available_timezones

from cellrace_gateway.access import addresses
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.clubs.access import members_of, own_club
from cellrace_gateway.api.ended_events import ended_messages
from cellrace_gateway.events import answers
from cellrace_protocol import messages
from cellrace_protocol.bodies.clubs import (
    Club,
    ClubName,
    Clubs,
    ClubSummary,
    Invitation,
    Invite,
    Weekly,
)
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import CLUB_NAME_LENGTH, TITLE_LENGTH
from cellrace_store.data.clubs import StoredClub
from cellrace_store.data.event_lists import EventLists
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.weekly_events import WeeklyEvents

SHOWN_EVENTS = 20

api = Api()
_zones = cache(available_timezones)


@api("POST /api/clubs", token="required", status=201, body=ClubName)
async def create_club(call: Call) -> Club:
    """Make a club, with the caller as its admin."""
    name = _name(call)
    await call.spend(addresses.CLUBS)
    club = await call.gateway.clubs.found(call.person.id, name)
    await call.store.players.keep(call.person.id)
    return await _club(call, club)


@api("POST /api/clubs/join", token="required", body=Invite)
async def join_club(call: Call) -> Club:
    """Join by an invitation. Repeating it is harmless."""
    club = await _invited_to(call, call.body(Invite).invite)
    await call.gateway.clubs.join(club, call.person.id)
    await call.store.players.keep(call.person.id)
    return await _club(call, club.id)


@api("GET /api/invites/{invite}", token="optional")
async def get_invitation(call: Call) -> Invitation:
    """What an invitation's page shows."""
    club = await _invited_to(call, call.path["invite"])
    size = len(await members_of(call.store, club))
    return Invitation(club.name, size, club.id if call.player in club.members else None)


@api("GET /api/clubs", token="required")
async def list_clubs(call: Call) -> Clubs:
    """The caller's clubs."""
    clubs = []
    for club in await call.gateway.clubs.of_player(call.person.id):
        members = await members_of(call.store, club)
        clubs.append(ClubSummary(club.id, club.name, len(members), members[call.person.id].admin))
    return Clubs(clubs)


@api("GET /api/clubs/{club}", token="optional")
async def get_club(call: Call) -> Club:
    """One of the caller's clubs, with its members and its last events."""
    return await _club(call, call.path["club"])


@api("PATCH /api/clubs/{club}", token="required", body=ClubName)
async def rename_club(call: Call) -> Club:
    """An admin changes the club's name."""
    club = (await own_club(call, as_admin=True)).stored.id
    await call.gateway.clubs.set_field(club, "name", _name(call))
    return await _club(call, club)


@api("POST /api/clubs/{club}/invite", token="required")
async def renew_invite(call: Call) -> Club:
    """An admin renews the link. The old one stops working."""
    club = (await own_club(call, as_admin=True)).stored.id
    await call.gateway.clubs.renew_invite(club)
    return await _club(call, club)


@api("PUT /api/clubs/{club}/admins/{player}", token="required")
async def name_admin(call: Call) -> Club:
    """An admin makes a member an admin."""
    return await _set_admin(call, True)


@api("DELETE /api/clubs/{club}/admins/{player}", token="required")
async def dismiss_admin(call: Call) -> Club:
    """An admin makes an admin a plain member, unless that one is the last."""
    return await _set_admin(call, False)


@api("PUT /api/clubs/{club}/weekly", token="required", body=Weekly)
async def set_weekly(call: Call) -> Club:
    """An admin sets an event to repeat weekly. The first is made within seconds."""
    club, weekly = (await own_club(call, as_admin=True)).stored.id, call.body(Weekly)
    weekly.title = call.gateway.site.checked_text(weekly.title, TITLE_LENGTH, "title")
    if weekly.zone not in await asyncio.to_thread(_zones):
        message = "`zone` is a time zone's IANA name, such as Europe/Berlin"
        raise RequestError("bad_message", message, "unknown_zone")
    await call.spend(addresses.EVENTS)
    await WeeklyEvents(call.store).set(club, weekly)
    return await _club(call, club)


@api("DELETE /api/clubs/{club}/weekly", token="required")
async def stop_weekly(call: Call) -> Club:
    """An admin stops the weekly event, and cancels the next one."""
    club = (await own_club(call, as_admin=True)).stored.id
    await WeeklyEvents(call.store).set(club, None)
    return await _club(call, club)


@api("DELETE /api/clubs/{club}/members/{player}", token="required", status=204)
async def remove_member(call: Call) -> None:
    """Leave the club or, as an admin, remove anyone. Either withdraws from its events."""
    player = call.path["player"]
    is_own = player == call.person.id
    club = (await own_club(call, as_admin=not is_own)).stored
    if player in club.members:
        # Withdrawing comes first, so that a request that fails halfway can be repeated.
        await EventLists(call.store.connection).leave_club(club.id, player, call.store.clock.now())
        await call.gateway.clubs.leave(club.id, player, "left" if is_own else "removed")
        await call.store.notices.post(player)


async def _set_admin(call: Call, is_admin: bool) -> Club:
    club, player = await own_club(call, as_admin=True), call.path["player"]
    admins = {member.id for member in club.members.values() if member.admin}
    if not is_admin and admins == {player}:
        raise RequestError("last_admin", "a club needs an admin: name another first")
    if not await call.gateway.clubs.set_admin(club.stored.id, player, is_admin):
        raise RequestError("not_found", "that player is no member of the club")
    return await _club(call, club.stored.id)


async def _club(call: Call, club_id: str) -> Club:
    own = await own_club(call, club_id)
    club, members = own.stored, own.members
    return Club(
        club=club.id,
        name=club.name,
        size=len(members),
        admin=members[call.person.id].admin,
        invite=club.invite,
        created_at=club.created_at,
        members=list(members.values()),
        events=await _events_of(call, club.id),
        weekly=club.weekly,
    )


async def _events_of(call: Call, club: str) -> list[messages.Event]:
    """The club's newest events. While the archive is away, those that it alone has are left out."""
    events = await EventLists(call.store.connection).of_club(club, SHOWN_EVENTS)
    found: dict[str, messages.Event] = {}
    try:
        found = await ended_messages(call.gateway, events, call.player)
        others = set(events) - found.keys()
    except ArchiveUnavailable:
        others = await call.store.logs.in_redis(events)
    for event in others:
        with suppress(RequestError, ArchiveUnavailable):
            copy = await call.gateway.events.get(event, may_be_stale=True)
            found[event] = await answers.event_answer(call.store, copy, call.player)
    return [found[event] for event in events if event in found]


async def _invited_to(call: Call, text: str) -> StoredClub:
    """People paste the whole link, with whatever their chat has added to it."""
    code = re.search(r"\b[0-9a-z]{12}-[0-9a-z]{16}\b", text.lower())
    club = await call.gateway.clubs.invited_to(code[0]) if code else None
    if club is None:
        raise RequestError(
            "not_found", "this invitation is wrong, or has been renewed", "bad_invite"
        )
    return club


def _name(call: Call) -> str:
    return call.gateway.site.checked_text(call.body(ClubName).name, CLUB_NAME_LENGTH, "name")
