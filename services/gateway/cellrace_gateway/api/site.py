"""The site's own words."""

from functools import cache

from markdown_it import MarkdownIt

from cellrace_gateway.access.links import is_loopback, is_proxied, machine_url
from cellrace_gateway.api.calls import Api, Call
from cellrace_protocol.bodies.moderation import SiteInfo
from cellrace_store.data.processes import VERSION

api = Api()


@api("GET /api/site")
async def get_site(call: Call) -> SiteInfo:
    """The site's name and contact, the host's own texts, and the version of cellrace."""
    site = call.gateway.site
    texts = _html(site.about), _html(site.privacy)
    return SiteInfo(site.name, site.contact, *texts, VERSION, offered_url(call))


def offered_url(call: Call) -> str | None:
    """The machine's address on its network. Only a caller on the machine itself is told it."""
    request = call.request
    is_local = request.client and is_loopback(request.client.host) and not is_proxied(request)
    if is_local and call.gateway.site.listens_everywhere:
        return machine_url(request.scope["server"][1])
    return None


@cache
def _html(markdown: str | None) -> str | None:
    """This preset escapes any HTML in the text, and refuses links that run scripts."""
    return MarkdownIt("js-default").render(markdown) if markdown else None
