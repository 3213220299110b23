from playwright.async_api import expect

from tests.browser.games import quick_match, rating_changes
from tests.browser.pages import faults_of, sign_in
from tests.support.lines import winning_line
from tests.support.sockets import call

NAME = "<i>Ladder</i>  climber"


def figure(page, label):
    return page.locator(".figure").filter(has=page.get_by_text(label, exact=True)).locator("dd")


async def test_a_quick_match_reaches_the_ladder_the_profile_and_its_chart(visit, server):
    async with quick_match(server, [NAME, "Runner-up"]) as race:
        await race.ready()
        page = await visit(f"/player/{race.clients[0].player.id}")
        await expect(page.get_by_text("No rated race yet.")).to_be_visible()
        await expect(figure(page, "Win rate")).to_have_text("–")
        await race.started()
        await race.play(0, winning_line(race.deal))
        await race.play(1, ["resign"])
    winner = {"id": race.clients[0].player.id, "name": NAME, "token": race.clients[0].token}
    change = (await rating_changes(server, race.room))[winner["id"]]

    await sign_in(page, winner)
    await page.goto("/ladder?page=999")
    own = page.locator(".ladder .you")
    await expect(own.get_by_role("cell").nth(3)).to_have_text(f"{change['after']}?")
    await expect(page.get_by_text("is provisional")).to_be_visible()
    assert await own.locator("bdi").inner_text() == NAME
    assert await faults_of(page) == []

    await own.get_by_role("link").click()
    await expect(figure(page, "Rating")).to_have_text(f"{change['after']}?")
    await expect(figure(page, "Win rate")).to_have_text("100%")
    assert await page.get_by_role("heading", level=1).inner_text() == NAME
    story = f"Rating over 1 race: from {change['before']} to {change['after']}"
    await expect(page.get_by_role("img", name=story).locator(".line")).to_be_attached()
    await expect(page.locator(".change")).to_have_text(f"+{change['after'] - change['before']}")
    assert await faults_of(page) == []
    await expect(page.locator(".rated-races a")).to_have_attribute("href", f"/replay/{race.room}")

    await call(server.url, "DELETE", "/api/me", winner["token"])
    await page.reload()
    await expect(page.get_by_role("heading")).to_have_text("There is no such player")
