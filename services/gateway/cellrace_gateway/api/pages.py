"""Serves the web client's bundle: one shell for every page, and files named by their content."""

import html
import json
import mimetypes
import re
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cellrace_gateway.api.calls import problem
from cellrace_gateway.api.previews import with_preview

PAGES = (
    *("/", "/daily", "/deal/{number}", "/room/{room}", "/replay/{room}", "/review/{room}/{seat}"),
    *("/race", "/watch", "/tv", "/ladder", "/player/{player}", "/me", "/rules", "/import"),
    *("/learn", "/about", "/moderation", "/events", "/event/{event}"),
    *("/clubs", "/club/{club}", "/invite/{invite}"),
)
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
    def __init__(self, site_name: str = "cellrace") -> None:
        root = Path(str(files("cellrace_web"))) / "static"
        self._files = {path.name: path.read_bytes() for path in root.glob("[!.]*")}
        if _shell_name("en") not in self._files:
            raise FileNotFoundError(f"{root} has no pages: run `npm run build` in clients/web")
        for name, data in self._files.items():
            if name.endswith(".html"):
                self._files[name] = data.replace(b"{{site}}", html.escape(site_name).encode())
            elif name in FIXED:
                self._files[name] = data.replace(b"{{site}}", json.dumps(site_name)[1:-1].encode())

    def routes(self) -> list[Route]:
        return [
            Route("/static/{name}", self._static),
            *(Route(path, self.shell) for path in PAGES),
            *(Route(f"/{name}", self._fixed) for name in FIXED),
        ]

    async def shell(self, request: Request, status: int = 200) -> Response:
        """The shells differ only in the language that they have the browser fetch early."""
        languages = re.findall(r"\b[a-z]{2}\b", request.headers.get("Accept-Language", ""))
        name = next(filter(self._files.__contains__, map(_shell_name, [*languages, "en"])))
        page = await with_preview(self._files[name], request)
        return Response(page, status, HEADERS | {"Cache-Control": "no-cache"}, "text/html")

    async def _fixed(self, request: Request) -> Response:
        return self._respond(request, request.url.path.removeprefix("/"), "no-cache")

    async def _static(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._files:
            return problem("not_found", "there is no such file")
        is_named_by_content = name not in FIXED and not name.endswith(".html")
        caching = "max-age=31536000, immutable" if is_named_by_content else "no-cache"
        return self._respond(request, name, caching)

    def _respond(self, request: Request, name: str, caching: str) -> Response:
        body, headers = self._files[name], HEADERS | {"Cache-Control": caching}
        accepted = request.headers.get("Accept-Encoding", "")
        for encoding, suffix in _ENCODINGS.items():
            if encoding in accepted and name + suffix in self._files:
                body, headers["Content-Encoding"] = self._files[name + suffix], encoding
                break
        media_type = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
        return Response(body, 200, headers, media_type)


def _shell_name(language: str) -> str:
    return f"index.{language}.html"
