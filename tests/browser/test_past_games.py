"""A player's running games, past games and record, on their own page."""

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.pages import PHONE, faults_of, new_player, sign_in
from tests.browser.table import button
from tests.support.games import until, win
from tests.support.lines import winning_line


async def own_page(visit, player, **options):
    page = await visit(**options)
    await sign_in(page, player)
    await page.goto("/me")
    return page


async def race(host, guest, deal):
    rooms = [own := await host.create("race", deal=deal), await guest.join(own.id)]
    for room in rooms:
        await room.ready()
    for room in rooms:
        await room.started()
    return rooms


async def test_past_games_tell_places_and_the_record_leaves_practice_out(visit, server):
    player = await new_player(server)
    async with Client(server.url, token=player["token"]) as me, Client(server.url) as rival:
        own, theirs = await race(me, rival, 1)
        await win(theirs)
        await win(own)
        own, theirs = await race(me, rival, 2)
        for command in (*winning_line(2)[:-1], "resign"):
            await own.play(command)
        await theirs.play("resign")
        await win(solo := await me.create(deal=1, variant="seahaven"))
        await win(await me.create(position={"room": solo.id, "seat": 0, "seq": 10}))
        await rival.http("PATCH", "/api/me", {"name": "<i>Renamed</i>"})
        await until(
            me,
            "/api/me/games",
            lambda listed: (
                sum(bool(g["place"]) for g in listed["games"]) == 2 and listed["total"] == 4
            ),
        )

    page = await own_page(visit, player, viewport=PHONE)
    badges = page.locator(".past-games .badge")
    await expect(badges).to_have_text(["Practice", "Won", "Place 1 of 2", "Place 2 of 2"])
    await expect(page.locator(".past-games .badge.good")).to_have_text(["Won", "Place 1 of 2"])
    await expect(page.locator(".past-games li").last).to_contain_text(
        "against \u2068<i>Renamed</i>"
    )
    await expect(page.locator(".record tbody td:nth-child(2)")).to_have_text(["1 of 2", "1 of 1"])
    await expect(page.get_by_role("heading", name="Moves in your last 2 wins")).to_be_visible()
    assert await faults_of(page) == []
    await page.goto(f"/player/{rival.player.id}")
    await expect(page.locator(".head-to-head tbody tr > *")).to_have_text(["Races", "2", "1", "1"])
    russian = await own_page(visit, player, viewport=PHONE, locale="ru-RU")
    await expect(russian.locator(".record tbody tr")).to_have_count(2)
    assert await faults_of(russian) == []


async def test_every_running_game_can_be_found_and_given_up(visit, server):
    player = await new_player(server)
    async with Client(server.url, token=player["token"]) as me:
        rooms = [await me.create(deal=deal) for deal in range(1, 8)]
        await rooms[0].play("6a")
        await until(me, "/api/me/running", lambda listed: listed["total"] == 7)
        page = await own_page(visit, player)
        panel = page.locator(".running-games")
        names, give_up = panel.locator(".game-description > b"), button(panel, "Give up this game")
        await expect(names).to_have_text([f"Deal #{deal}" for deal in (7, 6, 5, 4, 3)])
        await button(panel, "Next page").click()
        await expect(panel.locator("li").last).to_contain_text("1 move")

        await give_up.first.click()
        await expect(page.get_by_role("dialog")).to_contain_text("does not count in your record")
        await button(page.get_by_role("dialog"), "Give up").click()
        await expect(names).to_have_text(["Deal #1"])
        await give_up.click()
        await button(page.get_by_role("dialog"), "Give up").click()
        await expect(names).to_have_count(5)
        await rooms[0].ended()


async def test_games_in_progress_follow_another_device_also_through_a_cut(visit, server, network):
    player = await new_player(server)
    page = await visit(base_url=network.url)
    await sign_in(page, player)
    await page.goto("/")
    names = page.locator(".running-games .game-description > b")
    async with Client(server.url, token=player["token"]) as elsewhere:
        first = await elsewhere.create(deal=1)
        await expect(names).to_have_text(["Deal #1"])
        network.cut()
        await expect(page.locator("[data-connection=offline]")).to_be_attached()
        await win(first)
        second = await elsewhere.create(deal=2)
        network.mend()
        await expect(names).to_have_text(["Deal #2"])
        await second.play("resign")
        await expect(names).to_have_count(0)


async def test_the_page_says_when_history_is_unavailable_and_tries_again(visit, server):
    page = await visit()
    await sign_in(page, await new_player(server))
    problem = {"code": "unavailable", "message": "", "reason": "history"}
    await page.route("**/api/me/games?*", lambda route: route.fulfill(status=503, json=problem))
    # With a socket that never answers, the page asks over HTTP.
    await page.route_web_socket("**/ws", lambda _: None)
    await page.goto("/me")
    panel = page.locator(".past-games")
    await expect(panel).to_contain_text("Nothing is lost, and you can play on.")
    await page.unroute("**/api/me/games?*")
    await expect(panel).to_contain_text("You have not ended a game yet.")
