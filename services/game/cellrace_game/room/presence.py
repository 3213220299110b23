"""Who follows a room, as the gateways report it. None of it is stored."""

from cellrace_store.schema.commands import Report

REPORT_LAPSES_MS = 10_000
ABSENCE_MS = 60_000
# After a room is loaded, gateways have this long to say who is still there.
GRACE_MS = 15_000


class Presence:
    __slots__ = ("_loaded_at", "_reports", "_seen", "players", "watchers")

    def __init__(self, now: int) -> None:
        self.players: list[str] = []
        self.watchers = 0
        self._loaded_at = now
        self._reports: dict[str, tuple[int, list[str], int]] = {}
        self._seen: dict[str, int] = {}

    def take(self, report: Report, now: int) -> bool:
        """Return whether the gateways need to be told the sum."""
        last = self._reports.get(report.gateway)
        self._reports[report.gateway] = (now, report.players, report.watchers)
        for player in report.players:
            self._seen[player] = now
        if last and len(self._reports) == 1 and last[1:] == (report.players, report.watchers):
            return False
        self._reports = {
            gateway: (at, players, watchers)
            for gateway, (at, players, watchers) in self._reports.items()
            if now - at < REPORT_LAPSES_MS and (players or watchers)
        }
        before = (self.players, self.watchers)
        self.players = sorted({player for _, ids, _ in self._reports.values() for player in ids})
        self.watchers = sum(watchers for _, _, watchers in self._reports.values())
        return last is None or before != (self.players, self.watchers)

    def see(self, player: str, now: int) -> None:
        self._seen[player] = now

    def forget(self, player: str) -> None:
        self._seen.pop(player, None)

    def gone_at(self, player: str) -> int:
        """When a lobby gives this player up, unless they are seen before."""
        seen = self._seen.get(player)
        return self._loaded_at + GRACE_MS if seen is None else seen + ABSENCE_MS
