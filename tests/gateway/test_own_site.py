"""The settings by which a host makes the site their own."""

import httpx
import pytest

from cellrace.errors import UsageError
from cellrace.site_settings import SiteSettings
from cellrace_gateway.api.players.devices import CODES
from cellrace_store.data.processes import VERSION
from tests.support.sockets import call, greeted_socket
from tests.support.stack import serve

NAME = 'Клуб "A&B"'


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A server as a host would run it in public, with the limits on."""
    folder = tmp_path_factory.mktemp("own")
    about, words = folder / "about.md", folder / "words.txt"
    about.write_text("**Ours** <script> [y](javascript:x)", encoding="utf-8")
    words.write_bytes("turnip\r\nхрен\r\n".encode("utf-8-sig"))
    flags = ("--site-name", NAME, "--contact", "host@cards.example", "--about", str(about))
    with serve(folder, *flags, refused_words=words, rate_limits="on") as server:
        yield server


async def test_a_site_has_the_hosts_name_and_texts(own):
    assert (await call(own.url, "GET", "/api/site")).json() == {
        "name": NAME,
        "contact": "host@cards.example",
        "about": "<p><strong>Ours</strong> &lt;script&gt; [y](javascript:x)</p>\n",
        "privacy": None,
        "version": VERSION,
        "machine_url": None,
    }
    assert "<title>Клуб &quot;A&amp;B&quot;" in (await call(own.url, "GET", "/")).text
    assert (await call(own.url, "GET", "/manifest.webmanifest")).json()["name"] == NAME


async def test_refused_words_apply_to_names_and_titles(own):
    async with greeted_socket(own.url) as player:
        for route, body in [
            ("POST /api/players", {"name": "TURN1P"}),
            ("PATCH /api/me", {"name": "Хрен"}),
            ("POST /api/clubs", {"name": "The turnips"}),
            ("POST /api/events", {"title": "Turnip cup", "pace": "live", "deals": [1]}),
        ]:
            refused = await call(own.url, *route.split(), player.token, json=body)
            assert (refused.status_code, refused.json()["reason"]) == (400, "refused_word"), route
        assert (await player.ask("create", mode="race", title="turnips"))[
            "reason"
        ] == "refused_word"


async def test_after_many_wrong_codes_even_a_right_one_must_wait(own):
    token = (await call(own.url, "POST", "/api/players")).json()["token"]
    right = (await call(own.url, "POST", "/api/me/recovery", token)).json()
    async with httpx.AsyncClient(base_url=own.url, trust_env=False) as http:
        for _ in range(CODES.count):
            assert (await http.post("/api/recoveries", json={"code": "wrong"})).status_code == 404
        for route in ("/api/recoveries", "/api/codes"):
            assert (await http.post(route, json=right)).status_code == 429


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        ("хрен".encode("cp1251"), "not UTF-8"),
        ("turnip".encode("utf-16-le"), "not UTF-8"),
        (b"x" * 70_000, "larger than 64 KiB"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(tmp_path, content, cause):
    words = tmp_path / "words.txt"
    if content:
        words.write_bytes(content)
    with pytest.raises(UsageError, match=f"--refused-words: .*{cause}"):
        SiteSettings(refused_words=words).load()
