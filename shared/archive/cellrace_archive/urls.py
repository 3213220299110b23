"""The URLs that name an archive. No message about one has any part of its password."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote

_PLACE = re.compile(
    r"(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.%-]*))(?::(?P<port>[0-9]{1,5}))?"
    r"(?:/(?P<database>[^?@]*))?"
)


class PostgresAddress(NamedTuple):
    user: str | None
    password: str | None
    host: str | None
    port: int | None
    database: str | None
    options: list[tuple[str, str]]


def sqlite_url(path: Path) -> str:
    return f"sqlite:///{quote(str(path.absolute()))}"


def postgres_address(url: str) -> PostgresAddress:
    """Take a PostgreSQL URL apart, also where its password has a bare `@`, `/`, `#` or `?`."""
    before, *query = re.split(r"\?(?=[a-z_]+=)", url.partition("://")[2], maxsplit=1)
    login, _, place = before.rpartition("@")
    user, _, password = login.partition(":")
    found = _PLACE.fullmatch(place)
    if found is None or any("=" not in option for each in query for option in each.split("&")):
        raise unreadable_error()
    return PostgresAddress(
        unquote(user) or None,
        unquote(password) or None,
        found["ipv6"] or unquote(found["host"]) or None,
        int(found["port"]) if found["port"] else None,
        unquote(found["database"] or "") or None,
        parse_qsl(query[0]) if query else [],
    )


def unreadable_error() -> ValueError:
    return ValueError(
        "it is not a URL such as postgresql://USER:PASSWORD@HOST/DATABASE "
        "(in a password, write ? as %3F and & as %26)"
    )


def without_secrets(url: str) -> str:
    """The URL as it may appear in a message, once `database.open_engine` has accepted it."""
    scheme = url.partition("://")[0]
    if scheme == "sqlite":
        return url
    address = postgres_address(url)
    host = f"[{address.host}]" if ":" in (address.host or "") else address.host or ""
    port = f":{address.port}" if address.port else ""
    return f"{scheme}://{host}{port}/{address.database or ''}"
