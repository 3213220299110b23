"""`cellrace bot`: plays on a server through the public client."""

import asyncio
import itertools
import re
from typing import Annotated, Literal

from cyclopts import Parameter

from cellrace.errors import UsageError
from cellrace.running import run_until_stopped
from cellrace.settings import check_range
from cellrace_client import Client, RequestError, Room
from cellrace_client.bot import play_out

LINK = re.compile(r"(.*)/(room|event)/([^/?#]*).*")


def bot(
    url: str,
    /,
    *,
    pace: Literal["relaxed", "steady", "swift", "instant"] = "steady",
    name: str | None = None,
    games: int | None = None,
    header: Annotated[
        tuple[str, ...], Parameter(negative="", env_var_split=lambda _, text: text.splitlines())
    ] = (),
) -> int:
    """Play as a bot: in the room or the event of a link, or else in quick matches.

    Parameters
    ----------
    url
        A server, such as http://127.0.0.1:8000, or the link of a room or an event. For basic
        auth, write https://NAME:PASSWORD@host.
    pace
        How fast it plays.
    name
        Its name. It is labelled as a bot under any name, and is never ranked or rated.
    games
        Stop after this many games. By default: one in a room, all of an event's, and no end in
        quick matches.
    header
        A header that a private site's proxy wants, as "Name: value". It may be repeated.
    """
    if games is not None:
        check_range("games", games, 1, 1e9)
    link = LINK.fullmatch(url.strip())
    server, kind, subject = link.groups() if link else (url.strip(), None, None)
    name, headers = name or f"{pace.capitalize()} bot", dict(map(_header, header))

    async def run() -> None:
        async with Client(server, name=name, bot=True, headers=headers) as client:
            if kind == "event":
                await _play_event(client, subject or "", pace, games)
            else:
                await _play_races(client, subject, pace, games)

    try:
        return run_until_stopped(run())
    except RequestError as error:
        raise UsageError(error.message) from None


def _header(line: str) -> tuple[str, str]:
    found = re.fullmatch(r"([A-Za-z0-9_-]+) *: *([ -~]+)", line.strip())
    if not found:
        raise UsageError('--header takes "Name: value", in ASCII')
    return found[1], found[2]


async def _play_races(client: Client, room_id: str | None, pace: str, games: int | None) -> None:
    room: Room | None = None
    for _ in itertools.islice(itertools.count(), games or (1 if room_id else None)):
        last = room
        if not room_id:
            print("Waiting for a quick match", flush=True)
            room = await client.match()
        else:
            room = await (last.rematch() if last else client.join(room_id))
        if last:
            await last.leave()
        print(f"Seated in {room.link}", flush=True)
        await room.ready()
        await room.until(lambda state: state.you is None or state.phase in ("playing", "ended"))
        if room.state.you is None:
            print("The race did not start", flush=True)
            await asyncio.sleep(1)
        else:
            print(await _outcome(room, pace), flush=True)


async def _play_event(client: Client, event_id: str, pace: str, games: int | None) -> None:
    event, played = await client.follow(event_id), 0
    await event.enter()
    print(f"Entered {event.link}", flush=True)
    async for room in event.games():
        outcome = await _outcome(room, pace)
        print(f"Round {room.state.round} of {event.state.rounds}: {outcome}", flush=True)
        if (played := played + 1) == games:
            return
    # An open event may have weeks to run.
    if event.state.pace == "live":
        await event.ended()
    if event.state.cancelled:
        print("The event was cancelled")
    elif own := (table := await client.http("GET", f"/api/events/{event.id}/standings"))["you"]:
        so_far = "" if event.state.phase == "ended" else " so far"
        print(f"Place {own['rank']} of {table['total']}{so_far}, points {own['points']}")


async def _outcome(room: Room, pace: str) -> str:
    tally = await play_out(room, pace)
    return f"{tally.status.capitalize()} in {tally.moves} moves, score {tally.score}"
