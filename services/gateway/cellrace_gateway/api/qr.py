"""QR codes of this site's own links."""

import re

import segno

from cellrace_gateway.access.links import requested_origin
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.site import offered_url
from cellrace_protocol.bodies.qr import Link, QrCode
from cellrace_protocol.errors import RequestError

# Any of the eight masks is valid, and trying them all would hold the loop several times as long.
MASK = 2

api = Api()


@api("POST /api/qr", body=Link, only_looks=True)
async def draw_qr_code(call: Call) -> QrCode:
    """A link to this site as a QR code. It is posted, since a link may hold a secret."""
    link = call.body(Link).link
    request = call.request
    # `Origin` is the page's own address, whatever a proxy has made of `Host`.
    own = (call.gateway.site.public_url, request.headers.get("Origin"), requested_origin(request))
    hosts = {url.partition("://")[2] for url in (*own, offered_url(call)) if url}
    found = re.fullmatch("https?://([!-.0-~]+)/[!-~]*", link)
    if not found or found[1] not in hosts:
        raise RequestError("bad_message", "`link` must be an address on this site, in ASCII")
    code = segno.make_qr(link, error="m", mask=MASK)
    return QrCode(code.svg_data_uri(light="white", omitsize=True))
