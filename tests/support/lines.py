"""Winning lines for tests that need to play a game to its end."""

from loadtests.support import lines


def winning_line(deal, variant="freecell"):
    """The same line on every call, whatever the machine's load. The caller may change the list."""
    return list(lines.winning_line(deal, variant))
