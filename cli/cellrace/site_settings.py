"""The settings by which a host makes the site their own."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import Parameter

from cellrace.errors import UsageError
from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import well_formed

if TYPE_CHECKING:
    from cellrace_gateway.site import Site

SITE_NAME_LENGTH = 40
FILE_BYTES = 64 * 1024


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
    """

    site_name: str = "cellrace"
    contact: str | None = None
    about: Path | None = None
    privacy: Path | None = None
    refused_words: Path | None = None

    def load(self) -> "Site":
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
        return Site(
            name,
            self.contact or None,
            _read("about", self.about),
            _read("privacy", self.privacy),
            words,
        )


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
