"""Getting through a proxy that signs people in, and saying why that failed."""

from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from cellrace_protocol.errors import RequestError

UPGRADE_REQUIRED = 426
_ADVICE = (
    "give a name and password in the URL, as in https://NAME:PASSWORD@host, "
    "or give the headers that its proxy wants"
)


def split_password(url: str) -> tuple[str, dict[str, str]]:
    """Return the URL without its name and password, and the header that carries them."""
    scheme, _, rest = url.partition("://")
    user, has_user, address = rest.rpartition("@")
    if not has_user:
        return url, {}
    name, _, password = user.partition(":")
    pair = b64encode(unquote_to_bytes(f"{name}:{password}")).decode()
    return f"{scheme}://{address}", {"Authorization": f"Basic {pair}"}


def proxy_error(status: int, headers: Mapping[str, str]) -> RequestError | None:
    """The error for an answer that is not cellrace's own, if trying again would not help."""
    if status in (401, 403):
        message = f"the site did not accept your sign-in (HTTP {status}): {_ADVICE}"
        return RequestError("forbidden", message, "not_signed_in")
    if 300 <= status < 400:
        place = headers.get("Location", "").partition("?")[0]
        message = f"the site redirects to {place}. If that is its sign-in, {_ADVICE}"
        return RequestError("forbidden", message, "not_signed_in")
    if status == UPGRADE_REQUIRED:
        message = "a proxy in front of the server drops WebSockets: tell the site's host"
        return RequestError("unavailable", message, "websocket_dropped")
    return None
