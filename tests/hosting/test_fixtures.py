"""Stores that earlier versions wrote; see tests/fixtures/README.md."""

import json
import time

import pytest

from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.format import FORMAT
from tests.hosting.tools import ROOT, client_of, contents, output_of, refusal_of
from tests.support.games import ranked, until
from tests.support.sockets import greeted_socket
from tests.support.stack import serve

FIXTURES = ROOT / "tests" / "fixtures"


def without_additions(answer, recorded):
    """The answer, less the fields that have been added since the recording."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        kept = answer.keys() & recorded.keys()
        if "summary" in recorded and recorded["summary"]["deal"] is None:
            # An export had no deal for a running game.
            recorded["summary"]["deal"] = answer["summary"]["deal"]
        return {key: without_additions(answer[key], recorded[key]) for key in kept}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(without_additions, answer, recorded))
    return answer


@pytest.mark.parametrize("number", sorted(int(file.stem[6:]) for file in FIXTURES.glob("*.backup")))
async def test_a_store_of_each_format_gives_its_old_answers_and_plays_on(number, tmp_path):
    file = FIXTURES / f"store-{number}.backup"
    expected = json.loads(file.with_suffix(".json").read_text())
    if number == 2:
        # That version counted a struck player among the day's.
        expected["answers"]["/api/days"]["days"][0]["players"] -= 1
    output_of("restore", file, "--data", tmp_path / "data")
    with serve(tmp_path, stocked=False, clock_offset=expected["now"] - time.time()) as server:
        async with Client(server.url, token=expected["token"]) as client:
            for path, recorded in expected["answers"].items():
                assert without_additions(await client.http("GET", path), recorded) == recorded, path

            room = await client.join(expected["running"]["room"])
            for command in expected["running"]["rest"]:
                tally = await room.play(command)
            assert (tally.status, tally.undos, tally.hints) == ("won", 1, 1)

            (entry,) = await ranked(client, expected["waiting"]["day"], 1)
            assert entry["player"]["id"] == expected["waiting"]["player"]
            if number >= 3:
                await finish_the_duel(client, expected["duel"])
        if number >= 2:
            await check_codes_and_the_event(server.url, expected)
    assert " error " not in server.log.read_text()


async def finish_the_duel(client, duel):
    room = await client.duel(duel)
    await room.started()
    await room.play("resign")
    await until(client, f"/api/duels/{duel}", lambda answer: answer["state"] == "decided")


async def check_codes_and_the_event(url, expected):
    async with Client(url) as newcomer:
        assert await newcomer.http("POST", "/api/clubs/join", {"invite": expected["invite"]})
        recovered = await newcomer.http("POST", "/api/recoveries", {"code": expected["recovery"]})
    async with greeted_socket(url, recovered["token"]) as socket:
        assert (await socket.ask("next", event=expected["event"]))["t"] == "room"


@pytest.mark.parametrize("command", ["serve", "game", "backup"])
def test_a_store_of_a_newer_format_is_refused_and_untouched(command, new_redis, tmp_path):
    url, arguments = new_redis().url, [tmp_path / "file"] if command == "backup" else []
    with client_of(url) as client:
        client.hset(keys.META, mapping={"format": FORMAT + 1, "partitions": 1})
        before = contents(client)
        assert "upgrade cellrace" in refusal_of(command, *arguments, redis=url, port=0)
        assert contents(client) == before
