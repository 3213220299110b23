"""Serves the web client's bundle: one shell for every page, and files named by their content."""

import html
import json
import mimetypes
import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cellrace_gateway.api.calls import problem
from cellrace_gateway.api.previews import with_preview
from cellrace_gateway.site import DEFAULT_SITE, Site

PAGES = (
    *("/", "/daily", "/deal/{number}", "/room/{room}", "/replay/{room}", "/review/{room}/{seat}"),
    *("/race", "/watch", "/tv", "/ladder", "/player/{player}", "/me", "/rules", "/import"),
    *("/learn", "/about", "/moderation", "/events", "/event/{event}"),
    *("/clubs", "/club/{club}", "/invite/{invite}", "/duel/{duel}"),
)
# The build writes this file last.
STAMP = ".sources"
# Like the shell, these name other files, so their addresses are fixed and never cached blindly.
FIXED = ("manifest.webmanifest", "service-worker.js")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Vary": "Accept-Encoding",
}
_TYPES = {"js": "text/javascript", "webmanifest": "application/manifest+json"}
# The build stores each file compressed beside itself. The smaller encoding is first.
_ENCODINGS = {"br": ".br", "gzip": ".gz"}


class Pages:
    def __init__(self, site: Site = DEFAULT_SITE) -> None:
        self._site = site
        self._root = Path(str(files("cellrace_web"))) / "static"
        self._is_checkout = (self._root.parents[1] / "src").is_dir()
        if not (self._root / STAMP).exists():
            raise FileNotFoundError(f"{self._root} has no pages: build them with scripts/run")
        self._read_bundle()

    def _read_bundle(self) -> None:
        built_at = (self._root / STAMP).stat().st_mtime
        found = {path.name: path.read_bytes() for path in self._root.glob("[!.]*")}
        for name, data in found.items():
            if name.endswith(".html"):
                found[name] = self._filled_shell(data)
            elif name in FIXED:
                found[name] = data.replace(b"{{site}}", json.dumps(self._site.name)[1:-1].encode())
        self._files, self._built_at = found, built_at
        self._answers: dict[tuple[str, str | None], Response] = {}

    def _filled_shell(self, shell: bytes) -> bytes:
        site = self._site
        values = {
            b"site": site.name,
            b"public_url": site.public_url or "",
            b"sign_in": "proxy" if site.user_header else "",
        }
        return re.sub(rb"{{(\w+)}}", lambda blank: html.escape(values[blank[1]]).encode(), shell)

    def _follow_rebuilds(self) -> None:
        """In a checkout, serve a new bundle once it is whole, so that `npm run watch` shows."""
        with suppress(FileNotFoundError):
            if self._is_checkout and (self._root / STAMP).stat().st_mtime != self._built_at:
                self._read_bundle()

    def routes(self) -> list[Route]:
        return [
            Route("/static/{name}", self, methods=["GET"]),
            *(Route(path, self.shell) for path in PAGES),
            *(Route(f"/{name}", self, methods=["GET"]) for name in FIXED),
        ]

    async def shell(self, request: Request, status: int = 200) -> Response:
        """The shells differ only in the language that they have the browser fetch early."""
        self._follow_rebuilds()
        languages = re.findall(r"\b[a-z]{2}\b", request.headers.get("Accept-Language", ""))
        name = next(filter(self._files.__contains__, map(_shell_name, [*languages, "en"])))
        page = await with_preview(self._files[name], request)
        return Response(page, status, HEADERS | {"Cache-Control": "no-cache"}, "text/html")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve a file. Most of a first visit's requests are for these, so answers are reused."""
        name = scope["path"].rpartition("/")[2]
        accepted = Headers(scope=scope).get("Accept-Encoding", "")
        if name in self._files:
            fitting = (each for each in _ENCODINGS if each in accepted)
            encoding = next((e for e in fitting if name + _ENCODINGS[e] in self._files), None)
            if (name, encoding) not in self._answers:
                self._answers[name, encoding] = self._answer(name, encoding)
            answer = self._answers[name, encoding]
        else:
            answer = problem("not_found", "there is no such file")
        await answer(scope, receive, send)

    def _answer(self, name: str, encoding: str | None) -> Response:
        is_named_by_content = name not in FIXED and not name.endswith(".html")
        caching = "max-age=31536000, immutable" if is_named_by_content else "no-cache"
        body, headers = self._files[name], HEADERS | {"Cache-Control": caching}
        if encoding:
            body, headers["Content-Encoding"] = self._files[name + _ENCODINGS[encoding]], encoding
        media_type = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
        return Response(body, 200, headers, media_type)


def _shell_name(language: str) -> str:
    return f"index.{language}.html"
