"""The rule for players who have gone, which races, series and live rounds all follow.

Nobody who is here waits over `PATIENCE_MS` for someone who is not. What is then decided without
a player never ends their game, so nobody who comes back loses a move.
"""

from collections.abc import Iterable

PATIENCE_MS = 60_000
# The host of a first lobby may well be away for some minutes, to send the link.
FIRST_HOST_MS = 600_000
# A quick match's pair asked for it a moment ago, and a new rival is as good as this one.
QUICK_MATCH_MS = 5000
# Gateways report every 4 s, so a player of whom none has spoken for this long has gone.
REPORT_LAPSES_MS = 10_000
# A connection that is back within this time, as after reloading a page, was never missed.
BLINK_MS = 2000
# A wait that ran out during an outage goes on for this long after it, so that players can return.
GRACE_MS = 15_000


class Attendance:
    """When each player was last seen, and when they count as gone unless they are seen again.

    It is kept in memory only. A room or an event stores just the end of each wait that is running,
    and passes it back as `stored`. After a load, a player who is being waited for is still gone,
    and any other has just been seen.
    """

    __slots__ = ("_loaded_at", "_marks")

    def __init__(self, now: int) -> None:
        self._loaded_at = now
        self._marks: dict[str, tuple[int, int]] = {}

    def see(self, player: str, now: int) -> None:
        """Note that the player is connected."""
        # A command that has waited out an outage must not make its sender look long gone.
        seen_at = max(now, self._loaded_at)
        self._marks[player] = (seen_at, seen_at + REPORT_LAPSES_MS)

    def see_move(self, player: str, now: int) -> None:
        """Note a move, which a player can make without following the room."""
        if self.missed_at(player, is_waited_for=True) < now + BLINK_MS:
            self._marks[player] = (now, now + BLINK_MS)

    def lose(self, player: str, now: int) -> None:
        """Note that the player has no connection left."""
        if now >= self._loaded_at and self.missed_at(player, is_waited_for=True) > now + BLINK_MS:
            self._marks[player] = (now, now + BLINK_MS)

    def forget(self, player: str) -> None:
        self._marks.pop(player, None)

    def missed_at(self, player: str, is_waited_for: bool = False) -> int:
        """When the player counts as gone, unless they are seen before."""
        return self._mark(player, is_waited_for)[1]

    def wait_ends_at(
        self,
        players: Iterable[str],
        now: int,
        stored: int | None = None,
        since: int = 0,
        patience: int = PATIENCE_MS,
    ) -> int | None:
        """When a wait for these players ends, or None while any of them is here.

        The time runs from when the last of them was seen, or from when the others began to wait
        (`since`) if that was later.
        """
        began_at = since if stored is None else stored - patience
        for player in players:
            seen_at, missed_at = self._mark(player, stored is not None)
            if missed_at > now:
                return None
            began_at = max(began_at, seen_at)
        return self.after_outage(began_at + patience)

    def after_outage(self, ends_at: int) -> int:
        """The end of a wait, put off if it fell when no worker could hear a player return."""
        is_on_time = ends_at > self._loaded_at - BLINK_MS
        return ends_at if is_on_time else self._loaded_at + GRACE_MS

    def _mark(self, player: str, is_waited_for: bool) -> tuple[int, int]:
        if mark := self._marks.get(player):
            return mark
        return (0, 0) if is_waited_for else (self._loaded_at, self._loaded_at + REPORT_LAPSES_MS)
