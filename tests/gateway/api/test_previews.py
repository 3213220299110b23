"""What a chat gets when it fetches a link."""

import io
from html.parser import HTMLParser

from PIL import Image

from cellrace_gateway.api.previews import SITE
from cellrace_gateway.previews import picture
from cellrace_gateway.previews.words import Preview
from tests.gateway.api.test_field import open_event, play
from tests.support.lines import winning_line


class Head(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.page, self.meta, self.tags = page, {}, []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        found = dict(attributes)
        if "content" in found:
            self.meta[found.get("property") or found["name"]] = found["content"]

    @property
    def words(self):
        return self.meta["og:title"], self.meta["og:description"]


async def head(http, path):
    return Head((await http(f"GET {path}")).raise_for_status().text)


async def picture_of(http, site, page):
    answer = await http(f"GET {page.meta['og:image'].removeprefix(site.urls[0])}")
    assert Image.open(io.BytesIO(answer.content)).size == picture.SIZE
    return answer.content


async def test_an_events_title_stays_text_and_its_deal_stays_hidden(connect, http, site):
    title = 'Ёж "</title><script>\\1'
    event = await open_event(http, await connect(), title=title, deals=[987_654])
    page, plain = await head(http, f"/event/{event}"), await head(http, "/rules")
    assert page.meta["og:title"] == title
    assert page.meta["description"].startswith("A FreeCell event on 1 deal. Play by ")
    assert page.tags == plain.tags
    assert "987654" not in page.page
    assert await picture_of(http, site, page) != await picture_of(http, site, plain)


async def test_a_result_names_its_deal_only_where_anyone_may_know_it(connect, http, site):
    player = await connect(player={"name": "Ada"})
    numbered = await player.ask("create", mode="solo", deal=617)
    moves = (await player.play(numbered["room"], winning_line(617)))["tally"]["moves"]
    title, description = (await head(http, f"/replay/{numbered['room']}")).words
    assert title == "FreeCell, deal #617"
    assert description.startswith(f"Ada finished in {moves} moves and ")

    daily = await player.ask("create", mode="solo", deal="daily")
    running = await head(http, f"/room/{daily['room']}")
    await player.play(daily["room"], ["resign"])
    ended, day = await head(http, f"/replay/{daily['room']}"), await head(http, "/daily")
    for page in (running, ended, day):
        assert page.meta["og:title"].startswith("Daily FreeCell")
        assert str(site.todays_deal) not in "".join(page.words)

    event = await open_event(http, player, deals=[4321])
    await play(http, event, player, ["resign"])
    game = (await http(f"GET /api/events/{event}/rounds/1")).json()["entries"][0]["room"]
    assert (await head(http, f"/replay/{game}")).meta["og:title"] == "FreeCell"


async def test_a_lobby_invites(connect, http):
    host = await connect(player={"name": "Ada"})
    room = await host.ask("create", mode="race", seats=4, title="Lunch")
    assert (await head(http, f"/room/{room['room']}")).words == (
        "Lunch",
        "Race Ada on the same deal, live. Seats taken: 1 of 4.",
    )


async def test_a_clubs_event_and_game_unfurl_as_a_missing_page_does(connect, http, site):
    member = await connect()
    club = (await http("POST /api/clubs", member, json={"name": "Quiet"})).json()["club"]
    event = await open_event(http, member, club=club)
    await play(http, event, member, ["resign"])
    game = (await http(f"GET /api/events/{event}/rounds/1", member)).json()["you"]["room"]
    missing = await head(http, "/event/none")
    assert missing.words == SITE
    plain = await picture_of(http, site, missing)
    for path in (f"/event/{event}", f"/room/{game}", f"/club/{club}", "/daily?day=2026-99-99"):
        assert (await head(http, path)).page.replace(path, "/event/none") == missing.page
        assert (await http("GET /api/preview.png", params={"page": path})).content == plain


def test_the_picture_draws_cyrillic_and_leaves_out_what_its_font_lacks():
    def drawn(title):
        return picture.draw("cellrace", Preview(title, "W" * 300))

    assert drawn("Ёж") != drawn("Щи")
    assert drawn("Ёж 🦔") == drawn("Ёж") == drawn("\u2068Ёж\u2069")


async def test_a_right_to_left_name_does_not_reorder_its_sentence(http, connect):
    host = await connect(player={"name": "דנה"})
    room = await host.ask("create", mode="race", title="מרוץ 1")
    page = await head(http, f"/room/{room['room']}")
    assert page.meta["description"].startswith("Race \u2068דנה\u2069 on")
    assert "<title>\u2068מרוץ 1\u2069 · " in page.page
