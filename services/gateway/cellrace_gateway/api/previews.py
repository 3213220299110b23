"""Link previews: the tags that go into a page as it is served, and their picture."""

import asyncio
import html
import re
import zlib
from contextlib import suppress
from functools import partial
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import Response

from cellrace_gateway.access import addresses
from cellrace_gateway.access.links import site_url
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.previews import picture
from cellrace_gateway.previews.words import Preview, preview_of
from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import isolated
from cellrace_store.errors import StoreUnavailable

# A page must load when the store is slow or down, so it waits no longer than this for its words.
WAIT_SECONDS = 1.0
PICTURE_SECONDS = 60
SITE = Preview("FreeCell, together", "A daily deal, live races and events. No sign-up.")

api = Api()


async def with_preview(shell: bytes, request: Request) -> bytes:
    """The shell with this page's title, description and picture."""
    gateway: Gateway = request.app.state.gateway
    own = None
    with suppress(RequestError, StoreUnavailable, TimeoutError):
        async with asyncio.timeout(WAIT_SECONDS):
            await gateway.addresses.spend(addresses.address_of(request), addresses.READS)
            own = await preview_of(gateway, request.url.path, request.url.query)
    preview = own or SITE
    page = f"{request.url.path}?{request.url.query}".rstrip("?") if own else "/"
    # Chats keep a picture by its address, so the address changes with the words.
    query = urlencode({"page": page, "v": zlib.crc32(repr(preview).encode())})
    site = site_url(request, gateway.site)
    properties = {
        "og:type": "website",
        "og:site_name": gateway.site.name,
        "og:title": preview.title,
        "og:description": preview.description,
        "og:image": f"{site}/api/preview.png?{query}",
        "og:url": site + f"{quote(request.url.path)}?{request.url.query}".rstrip("?"),
        "og:image:width": str(picture.SIZE[0]),
        "og:image:height": str(picture.SIZE[1]),
    }
    title = f"{isolated(own.title)} · {isolated(gateway.site.name)}" if own else gateway.site.name
    tags = [
        f"<title>{html.escape(title)}</title>",
        f'<meta name="description" content="{html.escape(preview.description)}" />',
        '<meta name="twitter:card" content="summary_large_image" />',
        *(f'<meta property="{k}" content="{html.escape(v)}" />' for k, v in properties.items()),
    ]
    shell = re.sub(rb'<meta name="description"[^>]*>\s*', b"", shell)
    return re.sub(rb"<title>.*</title>", lambda _: "\n    ".join(tags).encode(), shell)


@api("GET /api/preview.png", query=("page",))
async def get_preview_picture(call: Call) -> Response:
    """The picture of a link to `page`, such as `/event/ID`."""
    gateway, own = call.gateway, None
    path, _, query = call.query.get("page", "/").partition("?")
    with suppress(RequestError):
        own = await preview_of(gateway, path, query)
    preview = own or SITE

    async def draw() -> bytes:
        async with gateway.heavy.admit(call.address):
            await call.spend(addresses.HEAVY_REQUESTS)
            paint = partial(picture.draw, gateway.site.name, preview)
            return await asyncio.get_running_loop().run_in_executor(gateway.heavy_thread, paint)

    data = await gateway.recent.get(preview, PICTURE_SECONDS, draw)
    headers = {"Cache-Control": f"max-age={PICTURE_SECONDS}", "X-Content-Type-Options": "nosniff"}
    return Response(data, headers=headers, media_type="image/png")
