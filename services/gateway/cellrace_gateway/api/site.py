"""The site's own words."""

from functools import cache

from markdown_it import MarkdownIt

from cellrace_gateway.api.calls import Api, Call
from cellrace_protocol.bodies.moderation import SiteInfo
from cellrace_store.data.processes import VERSION

api = Api()


@api("GET /api/site")
async def get_site(call: Call) -> SiteInfo:
    """The site's name and contact, the host's own texts, and the version of cellrace."""
    site = call.gateway.site
    return SiteInfo(site.name, site.contact, _html(site.about), _html(site.privacy), VERSION)


@cache
def _html(markdown: str | None) -> str | None:
    """This preset escapes any HTML in the text, and refuses links that run scripts."""
    return MarkdownIt("js-default").render(markdown) if markdown else None
