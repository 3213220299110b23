"""`cellrace bot`: plays on a server through the public client."""

import asyncio
import itertools
from typing import Literal

from cellrace.errors import UsageError
from cellrace.running import run_until_stopped
from cellrace.settings import check_range
from cellrace_client import Client, RequestError, Room
from cellrace_client.bot import play_out


def bot(
    url: str,
    /,
    *,
    pace: Literal["relaxed", "steady", "swift", "instant"] = "steady",
    name: str | None = None,
    games: int | None = None,
) -> int:
    """Race as a bot: in the room of an invite link, or else in quick matches.

    Parameters
    ----------
    url
        A server, such as http://127.0.0.1:8000, or a room's link.
    pace
        How fast it plays.
    name
        Its name. It is labelled as a bot under any name, and is never ranked or rated.
    games
        Stop after this many races. By default: one in a room, and no end in quick matches.
    """
    if games is not None:
        check_range("games", games, 1, 1e9)
    server, _, link = url.partition("/room/")
    room_id = link.partition("?")[0].strip("/")

    async def run() -> None:
        async with Client(server, name=name or f"{pace.capitalize()} bot", bot=True) as client:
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
                await _race(room, pace)

    try:
        return run_until_stopped(run())
    except RequestError as error:
        raise UsageError(error.message) from None


async def _race(room: Room, pace: str) -> None:
    await room.ready()
    await room.until(lambda state: state.you is None or state.phase in ("playing", "ended"))
    if room.state.you is None:
        print("The race did not start", flush=True)
        await asyncio.sleep(1)
        return
    tally = await play_out(room, pace)
    print(f"{tally.status.capitalize()} in {tally.moves} moves, score {tally.score}", flush=True)
