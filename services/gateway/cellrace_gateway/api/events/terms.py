"""Turns what a host asks for into an event's terms: checked, and with its deals drawn."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, structs

from cellrace_gateway.access.visibility import deal_to_study, ended_seat
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_protocol.bodies.events import Deals, EventEdit, NewEvent
from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import is_load_test
from cellrace_protocol.limits import EVENT_DAYS, TITLE_LENGTH
from cellrace_store.clock import DAY
from cellrace_store.schema.event_commands import RecordedGame
from cellrace_store.schema.event_log import Terms
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import Source
from cellrace_store.store import Store


async def terms_of(
    gateway: Gateway, wanted: NewEvent, host: str, drawn: Sequence[int] = ()
) -> Terms:
    """`drawn` are deals of this variant that the event has already, and keeps."""
    starts_at, ends_at = _times(wanted, gateway.store.clock.now())
    title = gateway.site.checked_text(wanted.title, TITLE_LENGTH, "title")
    if wanted.club is not None and not await gateway.clubs.is_member(wanted.club, host):
        raise RequestError("not_found", "there is no such club")
    source: Source
    if wanted.deals is None:
        raise RequestError(
            "bad_message", '`deals` is needed: a count, a list of numbers, or "daily"'
        )
    if isinstance(wanted.deals, str):
        if (wanted.pace, wanted.variant) != ("live", "freecell"):
            raise RequestError(
                "bad_message", "an event on the daily deal is `live`, and `freecell`"
            )
        source, deals = "daily", []
    elif isinstance(wanted.deals, int):
        source, deals = "drawn", list(drawn)
        if len(deals) != wanted.deals:
            deals = await gateway.store.deals.draw_many(wanted.variant, wanted.deals) or []
        if not deals:
            raise unproved_error()
    else:
        source, deals = "chosen", wanted.deals
        await _check_chosen(gateway.store, deals)
    return Terms(
        title=title,
        pace=wanted.pace,
        source=source,
        deals=deals,
        variant=wanted.variant,
        rank_by=wanted.rank_by,
        time_limit=wanted.time_limit,
        pause=wanted.pause,
        starts_at=starts_at,
        ends_at=ends_at,
        spectators=wanted.spectators,
        bots=wanted.bots,
        listed=wanted.listed and wanted.club is None and not is_load_test(host),
        club=wanted.club,
        delay=wanted.delay,
        challenge=wanted.challenge.room if wanted.challenge else None,
    )


async def edited(gateway: Gateway, terms: Terms, edit: EventEdit, host: str) -> Terms:
    deals: Deals = (
        "daily"
        if terms.source == "daily"
        else terms.deals
        if terms.source == "chosen"
        else terms.rounds
    )
    kept = structs.asdict(terms) | {"deals": deals}
    changes = {name: value for name, value in structs.asdict(edit).items() if value is not UNSET}
    fields: dict[str, Any] = {name: kept[name] for name in EventEdit.__struct_fields__} | changes
    wanted = NewEvent(**fields, club=terms.club)
    is_same_draw = terms.source == "drawn" and wanted.variant == terms.variant
    return await terms_of(gateway, wanted, host, terms.deals if is_same_draw else ())


async def challenge_of(gateway: Gateway, wanted: NewEvent, host: str) -> RecordedGame | None:
    """The game that a challenge begins with. It gives `wanted` that game's deal."""
    if wanted.challenge is None:
        return None
    if wanted.pace != "open" or wanted.deals is not None or wanted.starts_at is not None:
        raise RequestError(
            "bad_message", "a challenge is `open`, starts at once, and has no `deals`"
        )
    room, viewer = await gateway.viewers.look(host, wanted.challenge.room)
    deal, seat = deal_to_study(room, viewer), ended_seat(room, wanted.challenge.seat)
    await gateway.viewers.check_not_struck(room, seat)
    if not room.purpose.counts or not room.purpose.is_timed:
        message = "a challenge needs a whole game, with its time"
        raise RequestError("bad_message", message, "challenge_needs_whole_game")
    if isinstance(game := room.purpose, EventGame):
        event = await gateway.events.get(game.event)
        if not event.state.is_past(game.round):
            raise RequestError("not_ended", "others can still play this deal in its event")
    wanted.deals, wanted.variant = [deal], room.variant
    assert seat.tally is not None
    index = wanted.challenge.seat
    return RecordedGame(
        seat.player.id, seat.kind == "bot", room.room, index, seat.tally, seat.last_time
    )


def _times(wanted: NewEvent, now: int) -> tuple[int | None, int | None]:
    """A start that has passed is now. A live event ends with its last round, whatever is asked."""
    starts_at = None if wanted.starts_at is None else max(wanted.starts_at, now)
    ends_at = wanted.ends_at if wanted.pace == "open" else None
    if wanted.starts_at is not None and wanted.starts_at < now - DAY:
        raise RequestError(
            "bad_message", "`starts_at` is long past: it counts milliseconds", "start_past"
        )
    if wanted.pace == "open" and ends_at is None:
        raise RequestError("bad_message", "an open event needs `ends_at`", "end_needed")
    if ends_at is not None and ends_at <= (starts_at or now):
        raise RequestError("bad_message", "`ends_at` must come after the start", "end_before_start")
    if max(starts_at or now, ends_at or now) > now + EVENT_DAYS * DAY:
        message = f"`starts_at` and `ends_at` must be within {EVENT_DAYS} days"
        raise RequestError("bad_message", message, "too_far_ahead", {"days": EVENT_DAYS})
    return starts_at, ends_at


async def _check_chosen(store: Store, deals: list[int]) -> None:
    if set(deals).intersection(await store.deals.of_days(store.clock.open_days())):
        raise RequestError("daily_deal", "that is the deal of a day that is still open", "open_day")
