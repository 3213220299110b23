"""For each viewer and each state of a duel, no route and no request gives away what is hidden."""

import re
import string

from cellrace_gateway.api.operations import OPERATIONS
from cellrace_store.clock import DAY
from tests.gateway.duels.conftest import in_one_loop
from tests.support.services import eventually

pytestmark = in_one_loop

ROUTES = [each.path for each in OPERATIONS if each.method == "GET"]
PAGES = ["/duel/{duel}", "/room/{room}", "/replay/{room}", "/review/{room}/0", "/player/{player}"]
# Its bots race on a deal of their own, and its answer has every sign of a won game.
UNRELATED = "/api/exhibition"


async def leaks(duels, viewer, game):
    """Where the viewer learns the deal, the room or the result of a running or won game.

    The viewer is given the deal's number and the room's id to ask with.
    """
    player, room, deal = game["seats"][0]["player"]["id"], game["room"], game["deal"]
    values = {"duel": game["duel"], "room": room, "player": player, "deal": deal, "seat": 0}
    signs = rf'\b{deal}\b|{room}|"status":"won"|"(played|won)":[1-9]|"columns"|finished in'
    found = []
    for route in {*ROUTES, *PAGES} - {UNRELATED}:
        if all(name in (None, *values) for _, name, _, _ in string.Formatter().parse(route)):
            answer = await duels.http(f"GET {(path := route.format(**values))}", viewer)
            # A page repeats the address that it was asked by.
            text = answer.text.replace(f'{path}"', "") if route in PAGES else answer.text
            is_rooms = route.startswith("/api/rooms/{room}") and not route.endswith("/ratings")
            if re.search(signs, text) or (is_rooms and answer.status_code != 404):
                found.append(route)
    asker = viewer or await duels.player(anonymous=True)
    for t, fields in (
        *((t, {"room": room}) for t in ("watch", "join", "hint", "rematch", "ready")),
        ("watch", {"room": room, "analysis": True, "reveal": True}),
        ("create", {"mode": "race", "ghost": {"room": room}}),
        ("create", {"mode": "solo", "position": {"room": room, "seq": 0}}),
    ):
        if (await asker.ask(t, **fields)).get("code") not in ("not_found", "unauthorized"):
            found.append(t)
    return found


async def archived(duels, who, games=1):
    await duels.until("/api/me/games", who, lambda listed: listed["total"] == games)


async def test_a_named_duel_is_hidden_from_the_rival_and_from_strangers_until_it_is_decided(duels):
    ann, bob, stranger = await duels.players(3)
    duel = await duels.ask(ann, bob)
    assert (await duels.get(f"/api/duels/{duel}", ann))["deal"] is None
    first = await duels.begin(ann, duel)
    for viewer in (bob, stranger, None):
        assert await leaks(duels, viewer, first) == []
    await duels.end(ann, first, win=True)
    await archived(duels, ann)
    for viewer in (bob, stranger, None):
        assert await leaks(duels, viewer, first) == []
    [own] = (await duels.get("/api/me/export", ann))["games"]
    assert (own["summary"]["deal"], own["summary"]["undecided"]) == (first["deal"], True)

    second = await duels.begin(bob, duel)
    for game in (first, second):
        for viewer in (stranger, None):
            assert await leaks(duels, viewer, game) == []
    assert (await duels.http(f"GET /api/rooms/{first['room']}", bob)).status_code == 404
    ghost = (await duels.get(f"/api/rooms/{second['room']}", bob))["seats"][1]
    assert (ghost["board"], ghost.get("commands")) == (None, None)
    assert (await duels.http(f"GET /api/rooms/{second['room']}/par", bob)).is_error

    await duels.end(bob, second)
    shown = {"/api/duels/{duel}", "/api/rooms/{room}", "/api/deals/{deal}/records", "watch"}
    shown |= {"/api/players/{player}", "/api/players/{player}/recent"}

    async def is_shown():
        return shown <= set(await leaks(duels, None, first))

    await eventually(is_shown)
    assert " won." in (await duels.http(f"GET /duel/{duel}")).text


async def test_a_taker_learns_nothing_before_their_cards_nor_anyone_of_an_expired_duel(duels):
    ann, bob = await duels.players(2)
    game = await duels.play(ann, duel := await duels.ask(ann), win=True)
    await archived(duels, ann)
    assert await duels.ask(bob) == duel
    assert await leaks(duels, bob, game) == []
    duels.wait(7 * DAY)
    assert await leaks(duels, bob, game) == []


async def test_another_game_on_an_undecided_duels_deal_is_left_off_the_profile(duels):
    ann, bob = await duels.players(2)
    game = await duels.play(ann, await duels.ask(ann, bob))
    solo = await ann.ask("create", mode="solo", deal=game["deal"])
    await duels.end_game(ann, solo, win=True)
    await archived(duels, ann, 2)
    assert (await duels.get(f"/api/players/{ann.id}/recent", bob))["games"] == []


async def test_nobody_gets_a_hint_for_the_deal_while_a_duels_game_runs(duels):
    ann, bob, private_window = await duels.players(3)
    game = await duels.begin(ann, await duels.ask(ann, bob))
    for who in (ann, private_window):
        solo = await who.ask("create", mode="solo", deal=game["deal"])

        async def is_refused(who=who, solo=solo):
            return (await who.ask("hint", room=solo["room"])).get("code") == "hints_off"

        await eventually(is_refused)
