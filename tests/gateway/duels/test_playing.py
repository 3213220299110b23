"""Open and named duels, from the first press to the rating."""

import asyncio

from cellrace_store.clock import DAY
from tests.gateway.duels.conftest import in_one_loop

pytestmark = in_one_loop


async def test_an_open_duel_is_raced_against_a_ghost_and_rated_once(duels):
    ann, bob = await duels.players(2)
    duel = await duels.ask(ann)
    first = await duels.play(ann, duel, win=True)
    assert (first["rated"], first["options"]["hints"], len(first["seats"])) == (True, False, 1)
    assert first["ends_at"] - first["starts_at"] == 15 * 60_000
    assert (await duels.get(f"/api/duels/{duel}", ann))["state"] == "waiting"

    assert await duels.ask(bob) == duel
    second = await duels.begin(bob, duel)
    ghost = second["seats"][1]
    assert (second["deal"], ghost["kind"], ghost["board"]) == (first["deal"], "ghost", None)
    assert (await bob.next("progress", seat=1))["tally"]["moves"] == 1
    assert (await bob.ask("hint", room=second["room"]))["code"] == "hints_off"
    await duels.end(bob, second)

    decided = await duels.rated(duel)
    winner, loser = decided["players"]
    assert (decided["state"], winner["place"], loser["place"]) == ("decided", 1, 2)
    assert winner["rating"]["after"] > 1500 > loser["rating"]["after"]
    for who, room, places in ((ann, first, [1, 2]), (bob, second, [2, 1])):
        told = await who.next("room", decided=True)
        assert [seat["place"] for seat in told["seats"]] == places
        assert (await who.ask("duel", duel=duel))["room"] == room["room"]
        assert len((await duels.get(f"/api/rooms/{room['room']}/ratings"))["changes"]) == 2
    profile = await duels.until(f"/api/players/{ann.id}", None, lambda p: p["won"] and p["history"])
    assert (profile["played"], len(profile["history"])) == (1, 1)
    await duels.until(f"/api/players/{bob.id}", None, lambda p: p["played"])
    against = await duels.get(f"/api/players/{ann.id}/against", bob)
    assert (against["races"], against["ahead"], against["behind"]) == (1, 0, 1)

    [news] = (await duels.get("/api/me/duels", ann))["ended"]
    assert (news["duel"], news["against"]["ahead"]) == (duel, 1)
    await duels.http(f"POST /api/duels/{duel}/read", ann)
    assert (await duels.get("/api/me/duels", ann))["ended"] == []


async def test_the_faster_win_is_first_and_the_slower_is_no_win_in_the_headline(duels):
    slow, fast = await duels.players(2)
    duel = await duels.ask(fast, slow)
    room = await duels.begin(slow, duel)
    duels.wait(300_000)
    await duels.end(slow, room, win=True)
    await duels.play(fast, duel, win=True)
    assert [each["place"] for each in (await duels.rated(duel))["players"]] == [1, 2]
    profile = await duels.until(f"/api/players/{slow.id}", None, lambda p: p["played"])
    assert (profile["won"], profile["won_outright"]) == (1, 0)


async def test_games_that_run_at_once_and_out_of_time_are_a_draw(duels):
    ann, bob = await duels.players(2)
    duel = await duels.ask(ann, bob)
    await asyncio.gather(duels.begin(ann, duel), duels.begin(bob, duel))
    duels.wait(15 * 60_000)
    assert [each["place"] for each in (await duels.rated(duel))["players"]] == [1, 1]


async def test_nobody_takes_their_own_duel_or_one_that_runs_and_only_five_wait(duels):
    ann, bob = await duels.players(2)
    room = await duels.begin(ann, played := await duels.ask(ann))
    assert await duels.ask(bob) != played
    await duels.end(ann, room)
    answers = await asyncio.gather(*(duels.http("POST /api/duels", ann) for _ in range(6)))
    assert sorted(answer.status_code for answer in answers) == [201] * 4 + [409] * 2
    assert {a.json().get("code") for a in answers} == {None, "too_many_duels"}
    listed = await duels.get("/api/duels?offset=3&limit=2", ann)
    assert (listed["total"], [d["state"] for d in listed["duels"]]) == (5, ["your_turn", "waiting"])


async def test_of_many_who_ask_at_once_one_takes_a_duel(duels):
    ann, *others = await duels.players(7)
    await duels.play(ann, duel := await duels.ask(ann))
    assert (await asyncio.gather(*map(duels.ask, others))).count(duel) == 1


async def test_a_taken_duel_cannot_be_refused_or_swapped_and_goes_back_after_a_minute(duels):
    ann, bob, cy = await duels.players(3)
    await duels.play(ann, duel := await duels.ask(ann))
    assert await duels.ask(bob) == duel
    assert (await duels.http(f"DELETE /api/duels/{duel}", bob)).json()["reason"] == "taken"
    again = await duels.http("POST /api/duels", bob)
    assert (again.status_code, again.json()["duel"]) == (200, duel)
    duels.wait(60_000)
    assert (await bob.ask("duel", duel=duel))["code"] == "not_seated"
    assert (await duels.get("/api/duels", bob))["total"] == 0
    await duels.tended()
    assert await duels.ask(cy) == duel


async def test_a_key_gives_the_same_duel_and_a_pair_has_one_named_duel(duels):
    ann, bob = await duels.players(2)
    first = await duels.ask(ann, key="k")
    assert (await duels.http("POST /api/duels", ann, key="k")).json()["duel"] == first
    answers = await asyncio.gather(
        duels.http("POST /api/duels", ann, rival=bob.id),
        duels.http("POST /api/duels", bob, rival=ann.id),
    )
    assert sorted(answer.status_code for answer in answers) == [200, 201]
    assert len({answer.json()["duel"] for answer in answers}) == 1


async def test_duels_expire_unrated_and_uncounted(duels):
    ann, bob = await duels.players(2)
    named, opened = await duels.ask(ann, bob), await duels.ask(ann)
    for duel in (named, opened):
        await duels.play(ann, duel)

    async def states():
        return [(await duels.get(f"/api/duels/{d}", ann))["state"] for d in (named, opened)]

    duels.wait(2 * DAY - 60_000)
    assert await states() == ["waiting", "waiting"]
    duels.wait(60_000)
    assert await states() == ["expired", "waiting"]
    assert (await bob.ask("duel", duel=named))["code"] == "duel_over"
    duels.wait(5 * DAY)
    assert await states() == ["expired", "expired"]
    assert await duels.ask(bob) != opened
    await duels.until("/api/me/duels", ann, lambda news: len(news["ended"]) == 2)
    await duels.until("/api/me/games", ann, lambda games: games["total"] == 2)
    profile = await duels.get(f"/api/players/{ann.id}")
    assert (profile["played"], profile["rating"]) == (0, None)


async def test_a_duel_is_declined_only_by_its_player_and_until_their_cards_are_dealt(duels):
    ann, bob, cy = await duels.players(3)
    await duels.begin(ann, duel := await duels.ask(ann, bob))
    statuses = [
        (await duels.http(f"DELETE /api/duels/{duel}", who)).status_code
        for who in (cy, ann, bob, bob)
    ]
    assert statuses == [403, 409, 204, 204]
    assert (await duels.get(f"/api/duels/{duel}", ann))["state"] == "declined"


async def test_a_block_declines_and_refuses_challenges_until_it_is_lifted(duels):
    ann, bob = await duels.players(2)
    duel = await duels.ask(ann, bob)
    await duels.http(f"PUT /api/me/blocks/{ann.id}", bob)
    assert (await duels.get(f"/api/duels/{duel}"))["state"] == "declined"
    assert (await duels.http("POST /api/duels", ann, rival=bob.id)).json()["reason"] == "blocked"
    assert (await ann.ask("match", rival=bob.id))["reason"] == "blocked"
    export = await duels.get("/api/me/export", bob)
    assert (export["blocked"][0]["id"], export["duels"][0]["duel"]) == (ann.id, duel)
    await duels.http(f"DELETE /api/me/blocks/{ann.id}", bob)
    await duels.ask(ann, bob)


async def test_bots_play_no_duels_with_people(duels):
    ann, bot = await duels.player(), await duels.player(player={"bot": True})
    for who, rival in ((ann, bot), (bot, ann)):
        assert (await duels.http("POST /api/duels", who, rival=rival.id)).status_code == 403
    await duels.play(ann, anns := await duels.ask(ann))
    assert (bots := await duels.ask(bot)) != anns
    assert (await duels.play(bot, bots))["rated"] is False
    assert await duels.ask(ann) != bots


async def test_after_five_rated_results_a_pair_is_unrated_and_kept_apart_until_tomorrow(duels):
    ann, bob = await duels.players(2)

    async def race(lobby):
        for who in (ann, bob):
            await who.ask("ready", room=lobby["room"])
        for who in (ann, bob):
            await who.next("room", room=lobby["room"], phase="playing")
            await who.play(lobby["room"], ["resign"])
        return [await who.ask("rematch", room=lobby["room"]) for who in (ann, bob)][1]

    async def quick_match():
        for who in (ann, bob):
            await who.ask("match")
        await ann.next("room", phase="lobby", round=1)
        return await bob.next("room", phase="lobby", round=1)

    for _ in range(3):
        duel = await duels.ask(ann, bob)
        for who in (ann, bob):
            await duels.play(who, duel)
    lobby = await quick_match()
    rematch = await race(lobby)
    assert (lobby["rated"], rematch["rated"], (await race(rematch))["rated"]) == (True, True, False)
    assert (await quick_match())["rated"] is False

    duel = await duels.ask(ann, bob)
    assert (await duels.get(f"/api/duels/{duel}", bob))["rated"] is False
    assert [(await duels.play(who, duel))["rated"] for who in (ann, bob)] == [False, False]
    await bob.next("room", duel=duel, decided=True)
    await duels.until("/api/ladder", ann, lambda ladder: ladder["you"]["races"] == 5)
    await duels.play(ann, opened := await duels.ask(ann))
    assert await duels.ask(bob) != opened
    duels.wait(DAY)
    assert await duels.ask(bob) == opened


async def test_a_deleted_or_banned_players_waiting_duels_end_and_a_begun_one_is_decided(duels):
    ann, bob, cy, banned = await duels.players(4)
    await duels.play(bob, taken := await duels.ask(bob))
    assert await duels.ask(ann) == taken
    waiting, begun = await duels.ask(cy, ann), await duels.ask(bob, ann)
    await duels.play(bob, begun, win=True)
    await duels.begin(ann, begun)
    await duels.http("DELETE /api/me", ann)
    assert (await duels.get(f"/api/duels/{waiting}"))["state"] == "declined"
    decided = await duels.until(f"/api/duels/{begun}", bob, lambda d: d["players"][0]["rating"])
    assert (decided["players"][0]["place"], decided["players"][1]["player"]["deleted"]) == (1, True)

    assert await duels.ask(banned) == taken
    await duels.play(banned, taken)
    await duels.play(banned, opened := await duels.ask(banned))
    await duels.store.players.set_flag(banned.id, "banned", True)
    await duels.store.apply_ban(banned.id)
    assert await duels.ask(cy) != opened
