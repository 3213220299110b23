"""What a room is for, and all that differs by it."""

from typing import ClassVar

from msgspec import Struct

from cellrace_protocol.shapes import Mode, PurposeName


class _Purpose(Struct, array_like=True, tag=True):
    name: ClassVar[PurposeName]
    mode: ClassVar[Mode] = "solo"
    has_host: ClassVar[bool] = False
    # Whether a game counts in its player's record.
    counts: ClassVar[bool] = True
    # After this long, a lobby that has not started is given up.
    lobby_ms: ClassVar[int | None] = None

    @property
    def is_timed(self) -> bool:
        return True

    @property
    def is_rated(self) -> bool:
        return False

    def admits(self, player: str) -> bool:
        return False

    def of_rematch(self, rated: bool) -> "Purpose | None":
        return Solo()


class Solo(_Purpose):
    """An `untimed` game was played earlier, offline."""

    name = "solo"

    untimed: bool = False

    @property
    def is_timed(self) -> bool:
        return not self.untimed


class Practice(_Purpose):
    """A game taken up after the first `start` commands of another."""

    name = "practice"
    counts = False

    start: int


class Race(_Purpose):
    name = "race"
    mode = "race"
    has_host = True

    def admits(self, player: str) -> bool:
        return True

    def of_rematch(self, rated: bool) -> "Purpose":
        return self


class MatchRematch(_Purpose):
    """The pair of a quick match race again. The gateway says whether it is still `rated`."""

    name = "match"
    mode = "race"

    invited: list[str]
    rated: bool = False

    @property
    def is_rated(self) -> bool:
        return self.rated

    def admits(self, player: str) -> bool:
        return player in self.invited

    def of_rematch(self, rated: bool) -> "Purpose":
        return MatchRematch(self.invited, rated)


class QuickMatch(MatchRematch):
    lobby_ms = 30_000

    rated: bool = True


class EventGame(_Purpose):
    """One entrant's game in a round. It has an `ends_at` once the event has started it.

    It `is_reported` once the event has been sent its result.
    """

    name = "event"

    event: str
    round: int
    club: str | None = None
    ends_at: int | None = None
    is_reported: bool = False

    def of_rematch(self, rated: bool) -> None:
        return None


class DuelGame(_Purpose):
    """One player's game in a duel. Once that is decided, it is rated under the id of `race`."""

    name = "race"
    mode = "race"

    duel: str
    rated: bool
    race: str | None = None

    @property
    def is_rated(self) -> bool:
        return self.rated

    def of_rematch(self, rated: bool) -> None:
        return None


Purpose = Solo | Practice | Race | MatchRematch | QuickMatch | EventGame | DuelGame
