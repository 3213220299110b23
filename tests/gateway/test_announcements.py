"""`--announce`, against a mock chat on loopback."""

import json
import socket
import threading
from contextlib import AsyncExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cellrace.errors import UsageError
from cellrace.site_settings import SiteSettings
from cellrace_client import Client
from cellrace_gateway.announcing import announcer, news
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.server import serve
from cellrace_gateway.site import Site
from cellrace_store.clock import DAY, Clock, day_close
from tests.support.games import ranked, win
from tests.support.services import HEATS, eventually, running, services
from tests.support.sockets import greeted_socket

# Some of Apprise's services use parts of Python that are deprecated.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:apprise")

SITE = Site(public_url="https://cards.example")
SECRET = "s3cret-hook"


@pytest.fixture
def chat():
    """It keeps what is posted to /good, fails at /down and does not answer at /slow."""
    posts, has_ended = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.startswith("/slow"):
                has_ended.wait()
                return
            if self.path.startswith("/good"):
                posts.append(body["message"])
            self.send_response(200 if self.path.startswith("/good") else 500)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        base = f"json://127.0.0.1:{server.server_port}"
        yield [f"{base}/{kind}/{SECRET}" for kind in ("slow", "down", "good")], posts
        has_ended.set()
        server.shutdown()


async def test_each_piece_of_news_is_posted_once_with_its_link(
    redis_url, chat, monkeypatch, caplog
):
    urls, posts = chat
    monkeypatch.setattr(announcer, "LOOK_SECONDS", 0.1)
    monkeypatch.setattr(announcer, "DAY_LOOK_SECONDS", 0.1)
    monkeypatch.setattr(news, "UNANSWERED_MS", 0)
    before_heat = Clock().now() // DAY * DAY + DAY + (HEATS[0] - 4) * news.MINUTE

    async def posted(words):
        async def found():
            return next((post for post in posts if words in post), None)

        return await eventually(found)

    async with services(redis_url, start_at=before_heat) as site, AsyncExitStack() as stack:
        for _ in range(2):
            listener = socket.create_server(("127.0.0.1", 0))
            work = serve(site.store, listener, False, site=SITE, heats=HEATS, chats=urls)
            await stack.enter_async_context(running(work))
        ann = await stack.enter_async_context(Client(site.url, name="@everyone"))

        async with greeted_socket(site.url, ann.token) as seeker:
            await seeker.ask("match")
            assert await posted("Who will race") == (
                "Who will race ＠everyone? Nobody has come yet.\nhttps://cards.example/race?quick"
            )

        await ann.create_event("Secret", pace="live", deals=[1], starts_at=before_heat + 120_000)
        heat = (await ann.http("GET", "/api/events"))["events"][0]["event"]
        assert len(posts) == 1
        await ann.http("POST", f"/api/events/{heat}/entry")
        assert "starts in 4 minutes" in await posted(f"https://cards.example/event/{heat}")
        await ann.http("DELETE", f"/api/events/{heat}/entry")

        cup = await ann.create_event("<!here> cup", pace="live", deals=[617], pause=3, listed=True)
        await cup.enter()
        await cup.start()
        await posted("“‹!here› cup” is starting")
        async for room in cup.games():
            await win(room)
        assert await posted("is over") == (
            f"“‹!here› cup” is over.\n1. ＠everyone\nhttps://cards.example/event/{cup.id}"
        )

        await win(daily := await ann.create(deal="daily"))
        await ranked(ann, day := daily.state.day, 1)
        site.set_time(day_close(day) + 1000)
        best = await posted("yesterday")
        assert "1. ＠everyone, score" in best
        assert best.endswith(f"https://cards.example/daily?day={day}")
        assert str(daily.state.deal) not in best

    assert len(posts) == 5, posts
    assert "Chat 2 (JSON) did not take an announcement" in caplog.text
    assert SECRET not in caplog.text


async def test_news_over_its_limit_is_held_back_and_leaves_other_kinds_alone(store, monkeypatch):
    posts = []
    monkeypatch.setattr(announcer.Chat, "post", lambda chat, text: posts.append(text))
    own = announcer.Announcer(Gateway(store, False), ["json://127.0.0.1"], "http://127.0.0.1:8000")
    for number in range(2 * news.EVENTS.count):
        await own.post(news.News(f"start:{number}", news.EVENTS, "An event", "/events"))
    await own.post(news.News("start:heat", news.HEATS, "A heat", "/events"))
    assert len(posts) == news.EVENTS.count + 1
    assert posts[-1] == f"A heat\nhttp://127.0.0.1:8000/events{announcer.ONLY_HERE}"


@pytest.mark.parametrize(
    "name", ["@everyone", "<@U123>", "<!channel>", "[a](http://b.example)", "b.example", "@**all**"]
)
def test_a_name_is_no_mention_markup_or_link(name):
    assert len(news.inert(name)) == len(name)
    assert not set(news.inert(name)) & set("@<>[]*/.")


def test_a_wrong_address_is_refused_without_being_repeated(caplog):
    with pytest.raises(UsageError, match="address 2") as refused:
        SiteSettings(announce=("json://127.0.0.1", f"nochat://{SECRET}")).load()
    assert SECRET not in str(refused.value) + caplog.text
