"""Serves the web client: one shell for every page, and its files under a hash of their content."""

import gzip
import hashlib
import html
import json
import mimetypes
from dataclasses import dataclass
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
SHELL = "index.html"
# Like the shell, these name other files, so their addresses are fixed and never cached blindly.
MANIFEST = "manifest.webmanifest"
SERVICE_WORKER = "service-worker.js"
# What the service worker keeps: every file that is text, in one.
OFFLINE_COPY = "offline.json"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Vary": "Accept-Encoding",
}
_TYPES = {".js": "text/javascript", ".webmanifest": "application/manifest+json"}


@dataclass(frozen=True)
class _File:
    plain: bytes
    gzipped: bytes
    media_type: str


class Pages:
    def __init__(self, site_name: str = "cellrace") -> None:
        self._site_name = site_name
        root = Path(str(files("cellrace_web"))) / "static"
        contents = {
            path.relative_to(root).as_posix(): path.read_bytes()
            for path in sorted(root.rglob("*"))
            if path.is_file()
        }
        self._version = hashlib.sha256(repr(contents).encode()).hexdigest()[:12]
        self._files = {name: self._prepare(name, data) for name, data in contents.items()}
        self._files[OFFLINE_COPY] = self._prepare(OFFLINE_COPY, self._offline_copy())

    def routes(self) -> list[Route]:
        return [
            *(Route(path, self.shell) for path in PAGES),
            *(Route(f"/{name}", self._fixed) for name in (MANIFEST, SERVICE_WORKER)),
            Route("/static/{version}/{name:path}", self._static),
        ]

    async def shell(self, request: Request, status: int = 200) -> Response:
        page = await with_preview(self._files[SHELL].plain, request)
        return Response(page, status, HEADERS | {"Cache-Control": "no-cache"}, "text/html")

    async def _fixed(self, request: Request) -> Response:
        return self._respond(request, request.url.path.removeprefix("/"), "no-cache")

    async def _static(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._files:
            return problem("not_found", "there is no such file")
        # A page from before an upgrade gets today's file, which must not be kept under its name.
        is_current = request.path_params["version"] == self._version
        return self._respond(
            request, name, "max-age=31536000, immutable" if is_current else "no-store"
        )

    def _offline_copy(self) -> bytes:
        files = [
            {"path": f"/static/{self._version}/{name}", "type": kind, "text": file.plain.decode()}
            for name, file in self._files.items()
            if (kind := file.media_type).startswith(("text/", "image/svg"))
        ]
        headers = {name: value for name, value in HEADERS.items() if name != "Vary"}
        return json.dumps({"headers": headers, "files": files}, ensure_ascii=False).encode()

    def _prepare(self, name: str, data: bytes) -> _File:
        if name in (SHELL, MANIFEST, SERVICE_WORKER):
            data = data.replace(b"{{static}}", f"/static/{self._version}".encode())
            quoted = (
                html.escape(self._site_name) if name == SHELL else json.dumps(self._site_name)[1:-1]
            )
            data = data.replace(b"{{site}}", quoted.encode())
        media_type = _TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
        return _File(data, gzip.compress(data, mtime=0), media_type or "application/octet-stream")

    def _respond(self, request: Request, name: str, caching: str, status: int = 200) -> Response:
        file, headers = self._files[name], HEADERS | {"Cache-Control": caching}
        body = file.plain
        if "gzip" in request.headers.get("Accept-Encoding", "") and len(file.gzipped) < len(body):
            body, headers["Content-Encoding"] = file.gzipped, "gzip"
        return Response(body, status, headers, file.media_type)
