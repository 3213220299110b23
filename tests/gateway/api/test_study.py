"""Hints, par, review, practice and import."""

import pytest

from cellrace_engine import Game, export, replay
from cellrace_solver import tasks
from tests.support.lines import winning_line
from tests.support.services import eventually, hint_for


async def done(http, path):
    async def found():
        body = (await http(f"GET {path}")).raise_for_status().json()
        return body["state"] == "done" and body

    return await eventually(found, 120)


async def test_following_hints_wins_without_a_position_coming_twice(connect):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=617))["room"]
    game, boards = Game(617), set()
    while game.status == "playing":
        hint = await hint_for(player, room)
        counted = player.seen[player.seen.index(hint) - 1]
        assert counted["seats"][0]["tally"]["hints"] == hint["seq"] + 1
        played = await player.play(room, [hint["move"]], first=hint["seq"] + 1)
        game.play(hint["move"])
        assert (game.board.columns, game.board.cells) not in boards
        boards.add((game.board.columns, game.board.cells))
    assert (played["tally"]["status"], played["tally"]["score"]) == ("won", game.score)
    assert (await player.ask("hint", room=room))["code"] == "game_over"


async def test_a_hint_that_says_the_game_is_lost_is_counted(connect):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=781948))["room"]
    hint = await hint_for(player, room)
    assert (hint["verdict"], hint["move"], hint["undos"]) == ("lost", None, None)
    assert (await player.ask("join", room=room))["seats"][0]["tally"]["hints"] == 1


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
async def test_a_drawn_deal_has_the_difficulty_that_was_asked_for(connect, difficulty):
    player = await connect()

    async def created():
        answer = await player.ask("create", mode="solo", difficulty=difficulty)
        return answer.get("code") != "unavailable" and answer

    deal = (await eventually(created, 60))["deal"]
    assert [deal for deal, _ in tasks.grade([deal])[difficulty]] == [deal]


async def test_an_ended_game_has_a_par_a_review_and_positions_to_play_on_from(connect, http):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=2))["room"]
    assert (await http(f"GET /api/rooms/{room}/par")).json()["code"] == "not_ended"
    opening = winning_line(2)[:3]
    await player.play(room, [*opening, "resign"])

    par = await done(http, f"/api/rooms/{room}/par")
    assert replay(2, "freecell", par["commands"]).score == par["score"] > 1000
    review = await done(http, f"/api/rooms/{room}/seats/0/review")
    assert [position["seq"] for position in review["positions"]] == [0, 1, 2, 3, 4]
    assert (await http(f"GET /api/rooms/{room}/seats/1/review")).status_code == 404

    practice = await player.ask("create", mode="solo", position={"room": room, "seq": 2})
    assert practice["seats"][0]["seq"] == 2
    played = await player.play(practice["room"], winning_line(2)[2:], first=3)
    assert played["tally"]["status"] == "won"

    async def profile():
        games = (await http("GET /api/me/games", player)).json()
        return games["total"] == 2 and (await http("GET /api/me", player)).json()["profile"]

    assert [(await eventually(profile))[name] for name in ("played", "won")] == [1, 0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_an_exported_game_imports_to_the_same_tally(http, encoding):
    line = winning_line(3, "seahaven")
    text = export(3, "seahaven", line).encode(encoding)
    imported = (await http("POST /api/imports", content=text)).json()
    assert (imported["deal"], imported["variant"], imported["commands"]) == (3, "seahaven", line)
    assert imported["tally"]["score"] == replay(3, "seahaven", line).score


@pytest.mark.parametrize(
    ("query", "text", "status", "cause"),
    [
        ("?deal=1", "6a 6a", 422, "move 2"),
        ("", "6a", 422, "which deal"),
        ("?deal=0", "6a", 400, "deal"),
        ("?deal=1&variant=spider", "6a", 400, "variant"),
        ("?deal=1", "6a " * 30_000, 413, "64 KiB"),
    ],
    ids=["illegal", "no deal", "deal", "variant", "large"],
)
async def test_a_text_that_cannot_be_imported_gets_its_cause(http, query, text, status, cause):
    response = await http(f"POST /api/imports{query}", content=text)
    assert response.status_code == status
    assert cause in response.json()["message"]


async def test_an_import_reads_the_deals_number_as_people_write_it_and_gives_reasons(http):
    imported = (await http("POST /api/imports?deal=%2311,982", content="1a")).json()
    assert (imported["deal"], imported["tally"]["progress"]) == (
        11982,
        replay(11982, "freecell", ["1a"]).progress,
    )
    problem = (await http("POST /api/imports?deal=617", content="8a 7a")).json()
    assert (problem["code"], problem["reason"]) == ("bad_solution", "cell_taken")
    assert problem["values"] == {"number": 2, "move": "7a", "place": "a", "card": "QH"}


async def test_the_exhibition_is_two_real_wins(http):
    race = (await http("GET /api/exhibition")).json()
    for seat in race["seats"]:
        assert replay(race["deal"], "freecell", seat["commands"]).status == "won"
    assert [seat["kind"] for seat in race["seats"]] == ["bot", "bot"]
