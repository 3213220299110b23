"""Games played through the Python client."""

import asyncio

from cellrace_client import Client
from tests.support.lines import winning_line
from tests.support.services import eventually


async def win(room):
    """Play the rest of the deal's winning line."""
    await room.started()
    for command in winning_line(room.state.deal, room.state.variant)[room.seat.seq :]:
        await room.play(command)
    assert room.seat.tally.status == "won"


async def race_between(first, second, **options):
    """Both players win. Returns the first one's room."""
    room = await first.create("race", **options)
    rooms = [room, await second.join(room.id)]
    await asyncio.gather(*(each.ready() for each in rooms))
    await asyncio.gather(*map(win, rooms))
    await room.ended()
    assert min(seat.place for seat in room.state.seats) == 1
    return room


async def ranked(client, day, total):
    """The day's leaderboard, once it has that many entries."""

    async def entries():
        board = await client.http("GET", f"/api/daily/{day}/leaderboard")
        return board["total"] == len(board["entries"]) == total and board["entries"]

    return await eventually(entries)


async def own_entry(client, day):
    return (await client.http("GET", f"/api/daily/{day}/leaderboard"))["you"]


async def until(client, path, condition, seconds=30):
    """Wait until the route's answer meets the condition."""

    async def is_met():
        return condition(await client.http("GET", path))

    await eventually(is_met, seconds)


async def daily_race(url):
    """Two new players race today's deal to the leaderboard, so every service takes part."""
    async with asyncio.timeout(60), Client(url) as first, Client(url) as second:
        room = await race_between(first, second, deal="daily")
        entries = await ranked(first, room.state.day, 2)
        assert {entry["player"]["id"] for entry in entries} == {first.player.id, second.player.id}
