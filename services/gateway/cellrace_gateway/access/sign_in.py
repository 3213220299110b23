"""What a request says of who sends it: a player's token, and the name that a proxy vouches for."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

from cellrace_gateway.transport.listening import FROM_PROXY
from cellrace_protocol.errors import RequestError
from cellrace_protocol.headers import TOKEN_HEADER
from cellrace_store import keys

COLLEAGUE = "cellrace.colleague"
_NO_TOKEN = ("", "basic", "digest", "negotiate", "ntlm")


@dataclass(frozen=True)
class Colleague:
    """Somebody whom the proxy of a private site has signed in, under this name."""

    name: str

    @property
    def digest(self) -> str:
        return keys.digest(self.name)


def token_of(request: HTTPConnection) -> str | None:
    """The player's token. A proxy's sign-in may need `Authorization` for itself."""
    if TOKEN_HEADER in request.headers:
        return request.headers[TOKEN_HEADER].strip() or None
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() in _NO_TOKEN:
        return None
    # Any other scheme is a mistake, and is refused as an unknown token is.
    return token.strip() if scheme.lower() == "bearer" else ""


def colleague_of(request: HTTPConnection) -> Colleague | None:
    """Who sends the request, if the site is private."""
    colleague: Colleague | None = request.scope.get(COLLEAGUE)
    return colleague


def read_colleague(request: HTTPConnection, header: str) -> Colleague:
    """Return whom the proxy names in `header`, or refuse the request with the cause."""
    values = request.headers.getlist(header)
    if not request.scope[FROM_PROXY]:
        cause = "the request did not come through one of the server's --proxies"
    elif len(values) > 1:
        cause = f"the proxy sent {header} more than once, and must replace the client's"
    elif not values or not values[0].strip(" \t"):
        cause = f"the proxy did not name you in the header {header}"
    else:
        sent = values[0].strip(" \t").encode("latin-1")
        return Colleague(sent.decode(errors="surrogateescape"))
    raise RequestError("forbidden", f"this site is private, and {cause}", "not_signed_in")
