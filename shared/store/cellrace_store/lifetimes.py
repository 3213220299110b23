"""How long the store keeps what is not ranked."""

from dataclasses import dataclass

from cellrace_store.clock import DAY

# The lifetime of what never expires.
FOREVER = 0


@dataclass(frozen=True)
class Lifetimes:
    """In ms: a `game` after its last command; a lobby, or a guest with no game, when `idle`.

    What has ended stays in Redis for `linger` although there is an archive, because repeated
    commands and results may still be on their way.
    """

    game: int = 90 * DAY
    idle: int = 7 * DAY
    linger: int = 120_000
