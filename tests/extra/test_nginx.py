"""The site behind Debian's nginx: with deploy/nginx.conf, and with what hosts write themselves."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest
from playwright.async_api import expect

from cellrace_client import Client, RequestError
from loadtests.support.processes import CELLRACE, Process, free_port, wait_for
from tests.browser.conftest import shared_browser, visit  # noqa: F401
from tests.browser.games import get_ready
from tests.browser.table import button, dealt, room_of
from tests.hosting.tools import ROOT, program
from tests.support.games import race_between
from tests.support.stack import serve

SHIPPED = (ROOT / "deploy/nginx.conf").read_text()
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    include site.conf;
}
"""
UPGRADE = """proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"""
BASIC = "auth_basic cellrace; auth_basic_user_file passwords;"


@contextmanager
def nginx(site, port):
    found = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert found, "this test needs `nginx`"
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "nginx.conf").write_text(MAIN)
        (folder / "site.conf").write_text(site)
        (folder / "passwords").write_text("ann:{PLAIN}pw\nbob:{PLAIN}pw\n")
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=cards -keyout key -out certificate"
        subprocess.run(
            [program("openssl"), *request.split()], cwd=folder, check=True, capture_output=True
        )

        def listens():
            assert process.popen.poll() is None, process.log.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        command = [found, "-p", name, "-c", "nginx.conf", "-e", "stderr"]
        with Process(command, folder / "log") as process:
            wait_for(listens, "nginx")
            yield


@contextmanager
def shipped(server, port, *, tls=False, enabled=()):
    """The shipped file on loopback, with the # taken off the lines that begin with `enabled`."""
    text = SHIPPED.replace("127.0.0.1:8000", server.url.removeprefix("http://"))
    text = text.replace("listen 80;", f"listen 127.0.0.1:{free_port()};")
    text = text.replace("listen 443 ssl;", f"listen 127.0.0.1:{port}{' ssl' * tls};")
    text = re.sub(r"\S+fullchain.pem", "certificate", re.sub(r"\S+privkey.pem", "key", text))
    text = text.replace("/etc/nginx/cellrace.htpasswd", "passwords")
    for start in enabled:
        assert f"#{start}" in text
        text = text.replace(f"#{start}", start)
    with nginx(text, port):
        yield f"http{'s' * tls}://127.0.0.1:{port}"


@contextmanager
def home_made(server, lines=""):
    """With no more than this, nginx sends the gateway's own address as `Host`."""
    port = free_port()
    place = f"location / {{ proxy_pass {server.url}; {lines} }}"
    with nginx(f"server {{ listen 127.0.0.1:{port}; {place} }}", port):
        yield f"http://127.0.0.1:{port}"


def as_user(name):
    return {"http_credentials": {"username": name, "password": "pw"}}


async def open_lobby(page, site):
    await button(page, "Create the race").click()
    await expect(page.get_by_alt_text("QR code")).to_have_attribute("src", re.compile("^data:"))
    await expect(page.locator(".invitation input")).to_have_value(f"{site}/room/{room_of(page)}")


async def race_a_program(page, url):
    async with Client(url, bot=True) as rival:
        room = await rival.join(room_of(page))
        await room.ready()
        await get_ready(page)
        await dealt(page)
        assert "pw@" not in room.link


async def test_the_shipped_file_carries_a_race_and_a_qr_code(server, visit):  # noqa: F811
    with shipped(server, free_port(), tls=True) as url:
        page = await visit("/race", base_url=url, ignore_https_errors=True)
        await open_lobby(page, url)
        await expect(page.get_by_text("This link works only on this computer")).to_be_visible()
        await race_a_program(page, server.url)
    with shipped(server, free_port()) as url:
        async with Client(url) as first, Client(url) as second:
            await race_between(first, second, deal=617)


async def test_the_pages_work_behind_basic_auth_and_a_replaced_host(server, visit):  # noqa: F811
    with home_made(server, UPGRADE + BASIC) as url:
        page = await visit("/race", base_url=url, **as_user("ann"))
        await open_lobby(page, url)
        await race_a_program(page, url.replace("//", "//bob:pw@"))
        await page.goto("/me")
        await expect(page.locator(".devices li")).to_have_count(1)

        async with Client(url.replace("//", "//bob:pw@")) as host:
            now = (await host.http("GET", "/api/daily"))["ends_at"]
            event = await host.create_event("Cup", pace="live", deals=[1], starts_at=now + 10**6)
        await page.goto(f"/event/{event.id}")
        async with page.expect_download() as download:
            await page.locator("a[href$='.ics']").click()
        assert f"URL:{url}/event/{event.id}" in (await (await download.value).path()).read_text()

        for wrong in url, url.replace("//", "//bob:wrong@"):
            for options in {}, {"anonymous": True}:
                with pytest.raises(RequestError, match="did not accept your sign-in"):
                    await Client(wrong, **options).__aenter__()


async def test_each_name_of_the_password_file_is_one_player(tmp_path, visit):  # noqa: F811
    flags = ("--proxies", "127.0.0.1", "--user-header", "Remote-User")
    lines = ("auth_basic", "if", "proxy_set_header")
    with (
        serve(tmp_path, *flags, public_url="https://cards.example") as private,
        shipped(private, free_port(), enabled=lines) as url,
    ):
        desk = await visit("/race", base_url=url, **as_user("ann"))
        await open_lobby(desk, "https://cards.example")
        await expect(desk.locator(".local-link")).to_have_count(0)
        await race_a_program(desk, url.replace("//", "//bob:pw@"))

        phone = await visit("/me", base_url=url, **as_user("ann"))
        await expect(phone.get_by_role("heading", level=1)).to_have_text("ann")
        await expect(phone.locator(f"a[href*='{room_of(desk)}']").first).to_be_visible()
        await expect(phone.locator(".recovery, .devices")).to_have_count(0)

        anns_browser = await phone.context.storage_state()
        bob = await visit("/me", base_url=url, storage_state=anns_browser, **as_user("bob"))
        await expect(bob.get_by_role("heading", level=1)).to_have_text("bob")

        async with httpx.AsyncClient(base_url=url, trust_env=False) as http:
            assert (await http.get("/readyz")).is_success
            assert (await http.get("/", headers={"Remote-User": "ann"})).status_code == 401
            http.auth = ("bob", "pw")
            posing = await http.post("/api/players", headers={"Remote-User": "ann"})
            assert posing.json()["name"] == "bob"
            foreign = await http.get("/api/daily", headers={"Origin": "https://other.example"})
            assert foreign.status_code == 403


async def test_a_proxy_that_drops_websockets_is_named(server, visit):  # noqa: F811
    with home_made(server) as url:
        page = await visit("/", base_url=url)
        await expect(page.locator(".connection")).to_have_text("A proxy drops WebSockets")
        status = [*CELLRACE, "status", "--data", server.data]
        assert (
            "a proxy drops WebSockets"
            in subprocess.run(status, capture_output=True, text=True).stdout
        )
        with pytest.raises(RequestError, match="drops WebSockets"):
            await Client(url).__aenter__()
