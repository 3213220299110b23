"""Everything that one commit writes and publishes."""

import msgspec

from cellrace_store.keys import PartitionKeys
from cellrace_store.redis.link import Argument
from cellrace_store.schema.commands import Open
from cellrace_store.schema.effects import Effect
from cellrace_store.schema.results import Result
from cellrace_store.schema.updates import Update

PAIRING_MS = 60_000

_encode = msgspec.msgpack.Encoder().encode


class Commit:
    """Collects the arguments of lua/commit.lua."""

    def __init__(self, keys: PartitionKeys) -> None:
        self._keys = keys
        self.appended_keys: list[str] = []
        self.appended: list[bytes] = []
        self.written_keys: list[str] = []
        # Triples of an operation and its two arguments; each SET or DEL takes the next written key.
        self.operations: list[Argument] = []
        # Channels and their messages, in turn.
        self.publications: list[Argument] = []

    def append_log(self, room: str, moves: bytes) -> None:
        self.appended_keys.append(self._keys.log(room))
        self.appended.append(moves)

    def write_log(self, room: str, log: bytes, lifetime: int) -> None:
        self.written_keys.append(self._keys.log(room))
        self.operations += ("set", log, lifetime)

    def delete_log(self, subject: str) -> None:
        self.written_keys.append(self._keys.log(subject))
        self.operations += ("delete", "", "")

    def mark_unarchived(self, subject: str, v: int, now: int) -> None:
        """The archiver takes marks in the order of their times, and tells them apart by `v`."""
        self.operations += ("unarchived", subject, f"{now}.{v}")

    def write_pairing(self, ticket: str, create: Open) -> None:
        self.written_keys.append(self._keys.pairing(ticket))
        self.operations += ("set", _encode(create), PAIRING_MS)

    def set_deadline(self, room: str, at: int | None) -> None:
        self.operations += ("no deadline", room, "") if at is None else ("deadline", room, at)

    def add_effect(self, effect_id: str, effect: Effect) -> None:
        self.operations += ("effect", effect_id, _encode(effect))

    def end_effect(self, effect_id: str) -> None:
        self.operations += ("no effect", effect_id, "")

    def add_result(self, result: Result) -> None:
        self.operations += ("result", _encode(result), "")

    def publish(self, updates: list[tuple[str | None, str, Update]]) -> None:
        """Send each update to its gateway, or with none to all that follow its room or event."""
        messages: list[tuple[str, list[Update]]] = []
        last_of_channel: dict[str, int] = {}
        last_of_room: dict[str, int] = {}
        for gateway, subject, update in updates:
            # It joins the channel's last message, unless it would overtake one of the same room.
            index = last_of_channel.get(gateway or subject, -1)
            if index < last_of_room.get(subject, 0):
                index = last_of_channel[gateway or subject] = len(messages)
                channel = self._keys.gateway(gateway) if gateway else self._keys.log(subject)
                messages.append((channel, [update]))
            else:
                messages[index][1].append(update)
            last_of_room[subject] = index
        for channel, own in messages:
            self.publications += (channel, _encode(own))
