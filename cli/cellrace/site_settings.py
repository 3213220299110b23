"""The settings by which a host makes the site their own."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from cyclopts import Parameter

from cellrace.errors import UsageError
from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import well_formed

if TYPE_CHECKING:
    from cellrace_gateway.site import Site

SITE_NAME_LENGTH = 40
FILE_BYTES = 64 * 1024
_BROWSERS_HEADERS = ("authorization", "cookie", "host", "cellrace-token")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SiteSettings:
    """
    Parameters
    ----------
    site_name
        The name in the header, in tabs and on the installed app.
    contact
        How players reach the host: an e-mail address, a link, or a few words.
    about
        A Markdown file for the About page.
    privacy
        A Markdown file that replaces the account of what is stored and for how long.
    refused_words
        A file of words, one on each line, that no name or title may hold.
    public_url
        The site's address in every link and QR code, such as https://cards.example.org.
    user_header
        The header in which one of the --proxies names who has signed in. It makes the site private.
    announce
        The Apprise URL of a chat that is told of races, events and results. It may be repeated.
    """

    site_name: str = "cellrace"
    contact: str | None = None
    about: Path | None = None
    privacy: Path | None = None
    refused_words: Path | None = None
    public_url: str = ""
    user_header: str = ""
    announce: Annotated[tuple[str, ...], Parameter(negative="")] = ()

    def load(self, has_proxies: bool = False) -> "Site":
        """Read the files, and name whatever is wrong with a setting."""
        from cellrace_gateway.refused_words import RefusedWords
        from cellrace_gateway.site import Site

        try:
            name = well_formed(self.site_name, SITE_NAME_LENGTH)
        except RequestError as error:
            raise UsageError(f"--site-name: {error.message}") from None
        try:
            words = RefusedWords((_read("refused-words", self.refused_words) or "").splitlines())
        except ValueError as error:
            raise UsageError(f"--refused-words: {self.refused_words}: {error}") from None
        header = self.user_header.strip().removesuffix(":")
        if not re.fullmatch("[A-Za-z0-9_-]*", header) or header.lower() in _BROWSERS_HEADERS:
            raise UsageError("--user-header takes the name of a proxy's header, as in Remote-User")
        if header and not has_proxies:
            raise UsageError("--user-header is believed only from a proxy: name it with --proxies")
        if self.announce:
            self._check_chats(has_proxies)
        return Site(
            name,
            self.contact or None,
            _read("about", self.about),
            _read("privacy", self.privacy),
            words,
            _origin(self.public_url.strip()) if self.public_url.strip() else None,
            header or None,
        )

    def _check_chats(self, has_proxies: bool) -> None:
        from cellrace_gateway.announcing.chats import Chat

        if has_proxies and not self.public_url.strip():
            raise UsageError("behind a proxy, --announce needs --public-url for its links")
        for number, url in enumerate(self.announce, 1):
            if len(url.split()) != 1:
                raise UsageError(f"--announce: address {number} is empty or has a space in it")
            try:
                Chat(url.strip(), number)
            except ValueError as error:
                raise UsageError(f"--announce: {error}") from None


def _origin(url: str) -> str:
    """The public URL as a browser writes it. No error repeats it, since it may hold a password."""
    form = "--public-url takes an address such as https://cards.example.org"
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise UsageError(form) from None
    usual_port = {"http": 80, "https": 443}.get(parts.scheme)
    if not usual_port or not re.fullmatch("[a-z0-9_.:-]+", host) or host in ("0.0.0.0", "::"):
        raise UsageError(form)
    if "@" in parts.netloc:
        raise UsageError(f"{form}, with no name or password")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise UsageError(f"{form}, with no path: the site needs a host name of its own")
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, usual_port) else f":{port}")


def _read(flag: str, path: Path | None) -> str | None:
    if path is None:
        return None
    try:
        if path.stat().st_size > FILE_BYTES:
            raise UsageError(f"--{flag}: {path} is larger than {FILE_BYTES // 1024} KiB")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"--{flag}: cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise UsageError(f"--{flag}: {path} is not UTF-8 text: save it as that")
    return text


SITE = SiteSettings()
