"""The keys that only formats 1 and 2 have."""

import re

# The daily service's chores about lists and best games, its sweep, and how far it had archived.
BOOKKEEPING = (
    "cr:{history}:lists",
    "cr:{history}:best",
    "cr:{history}:sweep",
    "cr:{ratings}:archived_to",
)
# The fields of an account that format 3 does not have.
ACCOUNT_FIELDS = ("played", "won", "archived_to")
# These match the keys of format 3 as well.
OF_A_PLAYER = re.compile(rb"cr:\{u:(\w+)\}(?::games|:totals)?|cr:\{ratings\}:history:(\w+)")
LOG = re.compile(rb"cr:\{\d+\}:(?:room|event):(.+)")
RATED_RACES = "cr:{ratings}:race:*"
# Only while a conversion runs: the summaries of ended games that an older worker had yet to list.
UNLISTED_GAMES = "cr:{history}:unlisted"


def lease(partition: int, format_: int) -> str:
    return f"cr:{{{partition}}}:{'lease' if format_ == 1 else 'owner'}"


def games(player: str) -> str:
    """A sorted set of the summaries of ended games, by their ends."""
    return f"cr:{{u:{player}}}:games"


def totals(player: str) -> str:
    """Format 1 has none."""
    return f"cr:{{u:{player}}}:totals"


def rating_history(player: str) -> str:
    """A list of rating changes, oldest first."""
    return f"cr:{{ratings}}:history:{player}"
