"""Who follows a room, as the gateways report it. None of it is stored."""

from cellrace_store.schema.commands import Report
from cellrace_store.schema.envelope import Origin

REPORT_LAPSES_MS = 10_000
ABSENCE_MS = 60_000
# A host may well be away for some minutes, to send the link.
HOST_ABSENCE_MS = 600_000
# After a room is loaded, gateways have this long to say who is still there.
GRACE_MS = 15_000


class Presence:
    __slots__ = ("_arrived", "_loaded_at", "_reports", "_seen", "players", "watchers")

    def __init__(self, now: int) -> None:
        self.players: list[str] = []
        self.watchers = 0
        self._loaded_at = now
        self._reports: dict[str, tuple[int, list[str], int]] = {}
        # By player and gateway: when a request came ahead of that gateway's next report.
        self._arrived: dict[tuple[str, str], int] = {}
        self._seen: dict[str, int] = {}

    def take(self, report: Report, now: int) -> bool:
        """Return whether the gateways need to be told the sum."""
        last = self._reports.get(report.gateway)
        self._reports[report.gateway] = (now, report.players, report.watchers)
        if self._arrived:
            self._arrived = {
                key: at for key, at in self._arrived.items() if key[1] != report.gateway
            }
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

    def see(self, player: str, now: int, origin: Origin | None = None) -> None:
        """With an `origin`, the player is connected to that gateway."""
        self._seen[player] = now
        if origin is not None:
            self._arrived[player, origin[0]] = now

    def forget(self, player: str) -> None:
        self._seen.pop(player, None)
        self._arrived = {key: at for key, at in self._arrived.items() if key[0] != player}

    def is_connected(self, player: str, now: int, other_than: str | None = None) -> bool:
        """Whether the player follows the room, on a gateway `other_than` that one."""
        heard = [(name, at) for name, (at, ids, _) in self._reports.items() if player in ids]
        heard += [(name, at) for (who, name), at in self._arrived.items() if who == player]
        return any(name != other_than and now - at < REPORT_LAPSES_MS for name, at in heard)

    def gone_at(self, player: str, is_host: bool) -> int:
        """When a lobby gives this player up, unless they are seen before."""
        if is_host:
            return self._seen.get(player, self._loaded_at) + HOST_ABSENCE_MS
        seen = self._seen.get(player)
        return self._loaded_at + GRACE_MS if seen is None else seen + ABSENCE_MS
