"""Players with one name in an event or a club, and names in a spreadsheet."""

import csv
import io

import pytest

from tests.support.services import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


def tags(players):
    return {player["id"]: player.get("tag") for player in players}


async def test_namesakes_in_an_event_are_told_apart_until_one_is_renamed(venue):
    one, two, bo = [await venue.connect(name) for name in ("Alex", "Alex", "Bo")]
    event = await venue.event(bo, [one, two, bo])
    path = f"GET /api/events/{event}/standings"
    page = await venue.json(f"{path}?limit=1")
    assert tags([page["entries"][0]["player"]]) == {one.id: one.id[:3]}
    sheet = (await venue.http(f"{path}.csv")).text
    assert all(f",Alex #{each.id[:3]}," in sheet for each in (one, two))
    assert ",Bo," in sheet
    await bo.ask("follow", event=event)
    top = (await bo.next("standings"))["top"]
    assert tags(e["player"] for e in top) == {one.id: one.id[:3], two.id: two.id[:3], bo.id: None}

    await venue.json("PATCH /api/me", two, json={"name": "Sasha"})
    top = (await bo.next("standings"))["top"]
    assert not any(tags(each["player"] for each in top).values())
    await venue.until(f"{path}?limit=1", lambda found: "tag" not in found["entries"][0]["player"])


async def test_namesakes_in_a_club_are_told_apart(venue):
    players = [await venue.connect("Alex") for _ in range(2)]
    club = await venue.json("POST /api/clubs", players[0], json={"name": "Club"})
    club = await venue.json("POST /api/clubs/join", players[1], json={"invite": club["invite"]})
    expected = {each.id: each.id[:3] for each in players}
    assert tags(club["members"]) == expected
    for each in players:
        await each.play((await each.ask("create", mode="solo", deal="daily"))["room"], ["resign"])
    path = f"GET /api/clubs/{club['club']}/table"
    table = await venue.until(path, lambda found: found["total"] == 2, players[0])
    assert tags(entry["player"] for entry in table["entries"]) == expected

    async def is_in_the_file():
        sheet = (await venue.http(f"{path}.csv", players[0])).text
        return all(f",Alex #{tag}," in sheet for tag in expected.values())

    await eventually(is_in_the_file)


@pytest.mark.parametrize("separator", [",", ";"])
async def test_no_name_is_a_formula_whichever_sign_a_spreadsheet_splits_at(venue, separator):
    players = [await venue.connect(name) for name in ("x;=1+1;", 'y;"=1+1', "z; @a", "=1;-2,+3")]
    event = await venue.event(players[0], players)
    sheet = (await venue.http(f"GET /api/events/{event}/standings.csv")).text
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []
    assert "x;'=1+1;" in sheet
