"""The site's own address, for the links that a gateway writes."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from cellrace_gateway.site import Site
from cellrace_gateway.transport.listening import FROM_PROXY

# Only the containers and virtual machines of this computer reach these interfaces.
_INNER_INTERFACES = ("docker", "br-", "veth", "virbr", "podman", "lxc", "lxd", "cni")


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_proxied(request: HTTPConnection) -> bool:
    """Whether a proxy has passed the request on. nginx with no settings speaks HTTP/1.0."""
    scope = request.scope
    return bool(
        scope.get(FROM_PROXY)
        or "X-Forwarded-For" in request.headers
        or scope.get("http_version") == "1.0"
    )


def requested_origin(request: HTTPConnection) -> str:
    """The scheme and host that the client has asked for, as far as its proxy passes them on."""
    scheme = "https" if request.scope.get("scheme") in ("https", "wss") else "http"
    forwarded = request.scope.get(FROM_PROXY) and request.headers.get("X-Forwarded-Host")
    host = forwarded.partition(",")[0].strip() if forwarded else request.headers.get("Host", "")
    return f"{scheme}://{host}"


def site_url(request: HTTPConnection, site: Site) -> str:
    """What a link's path is put after.

    It is empty where a proxy has replaced the host with the gateway's own. The link is then
    relative, and so still follows the address at which the page was fetched.
    """
    if site.public_url:
        return site.public_url
    origin = requested_origin(request)
    return "" if is_proxied(request) and is_loopback(host_of(origin)) else origin


def is_own_origin(request: HTTPConnection, site: Site) -> bool:
    """False where a browser says that the request is from a page of another site."""
    origin = request.headers.get("Origin")
    own = (site.public_url or "", requested_origin(request))
    return origin is None or any(
        origin.partition("//")[2] == o.partition("//")[2] for o in own if o
    )


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def machine_url(port: int) -> str | None:
    """Where others on the network reach a server that listens on every address."""
    import psutil

    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    for name, addresses in psutil.net_if_addrs().items():
        if name in working and not name.startswith(_INNER_INTERFACES):
            for each in (ip_address(a.address) for a in addresses if a.family == socket.AF_INET):
                if not each.is_loopback and not each.is_link_local:
                    return f"http://{each}:{port}"
    return None


def listening_url(listener: socket.socket) -> str:
    """The best address for other people that is known with no request and no public URL."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        return machine_url(port) or f"http://127.0.0.1:{port}"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
