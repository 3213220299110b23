"""An event as a file for a calendar."""

import re
from datetime import UTC, datetime

import icalendar
from starlette.responses import Response

from cellrace_gateway.access.links import host_of, requested_origin
from cellrace_gateway.api.calls import HEADERS, Api, Call
from cellrace_protocol.errors import RequestError

api = Api()


@api("GET /api/events/{event}/calendar.ics", token="optional")
async def get_calendar(call: Call) -> Response:
    """The event in iCalendar's format. A live one lasts as if each round took its whole time."""
    copy = await call.gateway.viewers.event(call.player, call.path["event"])
    state, terms = copy.state, copy.state.terms
    start = state.began_at or terms.starts_at
    if start is None:
        raise RequestError("not_started", "this event has no set time: its host starts it")
    end = terms.ends_at or start + 1000 * terms.rounds * (terms.pause + terms.time_limit)
    site = _site_of(call)
    link = f"{site}/event/{copy.id}"
    entry = icalendar.Event.new(
        uid=f"{copy.id}@{host_of(site)}",
        summary=terms.title,
        description=link,
        url=link,
        start=_moment(start),
        end=_moment(end),
        stamp=_moment(call.store.clock.now()),
        sequence=state.edits,
        status=icalendar.STATUS.CANCELLED if state.is_cancelled else icalendar.STATUS.CONFIRMED,
    )
    calendar = icalendar.Calendar(prodid="-//cellrace//events//EN", version="2.0")
    calendar.add_component(entry)
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="event-{copy.id}.ics"'}
    return Response(calendar.to_ical(), headers=headers, media_type="text/calendar")


def _site_of(call: Call) -> str:
    """A proxy may have replaced `Host`, so the event's page that asks is believed before that."""
    referrer = call.request.headers.get("Referer", "")
    page = re.match(rf"(https?://[\w.:\[\]-]+)/event/{re.escape(call.path['event'])}", referrer)
    is_foreign = call.request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    own = page[1] if page and not is_foreign else requested_origin(call.request)
    return call.gateway.site.public_url or own


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds // 1000, UTC)
