"""`cellrace bot`, and the examples of docs/bots/writing-a-bot.md."""

import asyncio
import re
import sys
import time
from pathlib import Path

from cellrace_client import Client
from loadtests.support.processes import CELLRACE

PAGE = (Path(__file__).parents[2] / "docs" / "bots/writing-a-bot.md").read_text()
FIRST, RACER, CONTEST = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
(DIGGER,) = re.findall(r"```js\n(.*?)```", PAGE, re.DOTALL)


async def run(*command, status=0):
    """Return the lines of its output and errors."""
    process = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    assert process.returncode == status, output.decode()
    return output.decode().splitlines()


def node(folder):
    (script := folder / "bot.mjs").write_text(DIGGER)
    return "node", "--experimental-websocket", "--no-warnings", script


async def test_the_first_example_plays_a_move(server):
    assert "score=30" in (await run(sys.executable, "-c", FIRST, server.url))[0]


async def test_the_bot_in_twenty_lines_wins_a_race(server):
    async with Client(server.url) as host:
        room = await host.create("race")
        await room.ready()
        assert "won" in (await run(sys.executable, "-c", RACER, room.link))[0]
        await room.until(lambda state: state.seats[1].place == 1)
        assert room.state.seats[1].kind == "bot"


async def test_the_contest_ranks_three_bots_over_twenty_deals(server):
    _, *lines = await run(sys.executable, "-c", CONTEST, server.url)
    table = {
        name: (rank, float(points), wins) for rank, name, points, wins in map(str.split, lines)
    }
    assert (table["Hasty"][2], table["Timid"][0], table["Timid"][2]) == ("20", "3", "0")
    assert sum(points for _, points, _ in table.values()) == 20 * (3 + 2 + 1)


async def test_the_command_and_the_bot_in_javascript_play_a_live_event_through(server, tmp_path):
    async with Client(server.url) as host, asyncio.TaskGroup() as bots:
        event = await host.create_event("Bots", pace="live", deals=[1, 2], pause=3, bots=True)
        ours = bots.create_task(run(*CELLRACE, "bot", f"{event.link}?screen", "--pace=instant"))
        digger = bots.create_task(run(*node(tmp_path), event.link))
        while len(await event.standings()) < 2:
            await asyncio.sleep(0.1)
        await event.start()
        await event.ended()
        standings = await event.standings()
    entered, *rounds, place = ours.result()
    assert (entered, place) == (f"Entered {event.link}", "Place 1 of 2, points 4")
    assert [line.partition(" in ")[0] for line in rounds] == [
        f"Round {n} of 2: Won" for n in (1, 2)
    ]
    homes = [game.tally.home for game in standings[1].games]
    assert digger.result() == [f"resigned with {home} cards home" for home in homes]
    assert all(homes)


async def test_they_stop_after_their_last_game_of_an_open_event(server, tmp_path):
    async with Client(server.url) as host:
        ends_at = 1000 * (int(time.time()) + 3600)
        event = await host.create_event(
            "Week", pace="open", deals=[1, 2], ends_at=ends_at, bots=True
        )
        assert len(await run(*node(tmp_path), event.link)) == 2
        lines = await run(*CELLRACE, "bot", event.link, "--pace=instant")
        assert lines[-1] == "Place 1 of 2 so far, points 4"


async def test_the_command_says_why_it_cannot_enter(server):
    async with Client(server.url) as host:
        event = await host.create_event("People only", pace="live", deals=1)
        assert "allows no bots" in (await run(*CELLRACE, "bot", event.link, status=2))[0]
