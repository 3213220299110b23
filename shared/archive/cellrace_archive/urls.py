"""The URLs that name an archive."""

from pathlib import Path
from urllib.parse import quote


def sqlite_url(path: Path) -> str:
    return f"sqlite:///{quote(str(path.absolute()))}"


def without_secrets(url: str) -> str:
    """The URL as it may appear in a message."""
    scheme, _, rest = url.partition("://")
    if scheme == "sqlite":
        return url
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if rest else "the given URL"
