"""The site's name, texts, refused words, address and sign-in, from the host's settings."""

from dataclasses import dataclass, field

from cellrace_gateway.refused_words import RefusedWords
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import NAME_LENGTH
from cellrace_protocol.names import well_formed


@dataclass(frozen=True)
class Site:
    """`about` and `privacy` are Markdown. A site with a `user_header` is private."""

    name: str = "cellrace"
    contact: str | None = None
    about: str | None = None
    privacy: str | None = None
    refused_words: RefusedWords = field(default_factory=RefusedWords)
    public_url: str | None = None
    user_header: str | None = None
    listens_everywhere: bool = False

    def checked_text(self, text: str, length: int = NAME_LENGTH, what: str = "name") -> str:
        """Return a name or a title without its outer spaces, or refuse it with the cause."""
        text = well_formed(text, length, what)
        if self.refused_words.occur_in(text):
            message = f"this {what} holds a word that the site does not allow"
            raise RequestError("bad_message", message, "refused_word")
        return text


DEFAULT_SITE = Site()
