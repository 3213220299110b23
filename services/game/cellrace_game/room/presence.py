"""Who follows a room, as the gateways report it. None of it is stored."""

from cellrace_game.absence import REPORT_LAPSES_MS, Attendance
from cellrace_store.schema.commands import Report
from cellrace_store.schema.envelope import Origin


class Presence:
    __slots__ = ("_arrived", "_reports", "attendance", "players", "watchers")

    def __init__(self, now: int) -> None:
        self.players: list[str] = []
        self.watchers = 0
        self.attendance = Attendance(now)
        self._reports: dict[str, tuple[int, list[str], int]] = {}
        # By player and gateway: when a request came ahead of that gateway's next report.
        self._arrived: dict[tuple[str, str], int] = {}

    def take(self, report: Report, now: int) -> bool:
        """Return whether the gateways need to be told the sum."""
        last = self._reports.get(report.gateway)
        self._reports[report.gateway] = (now, report.players, report.watchers)
        expected = last[1] if last else []
        if self._arrived:
            arrived = [player for player, gateway in self._arrived if gateway == report.gateway]
            for player in arrived:
                del self._arrived[player, report.gateway]
            expected = expected + arrived
        for player in report.players:
            self.attendance.see(player, now)
        for player in expected:
            if player not in report.players and not self.is_connected(player, now):
                self.attendance.lose(player, now)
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

    def see(self, player: str, now: int, origin: Origin | None = None) -> None:
        """With an `origin`, the player is connected to that gateway."""
        self.attendance.see(player, now)
        if origin is not None:
            self._arrived[player, origin[0]] = now

    def forget(self, player: str) -> None:
        self.attendance.forget(player)
        self._arrived = {key: at for key, at in self._arrived.items() if key[0] != player}

    def is_connected(self, player: str, now: int, other_than: str | None = None) -> bool:
        """Whether the player follows the room, on a gateway `other_than` that one."""
        heard = [(name, at) for name, (at, ids, _) in self._reports.items() if player in ids]
        heard += [(name, at) for (who, name), at in self._arrived.items() if who == player]
        return any(name != other_than and now - at < REPORT_LAPSES_MS for name, at in heard)
