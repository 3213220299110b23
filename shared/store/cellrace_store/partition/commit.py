"""Everything that one commit writes and publishes."""

import msgspec

from cellrace_store.keys import PartitionKeys
from cellrace_store.redis.link import Argument
from cellrace_store.schema.commands import Create, Origin
from cellrace_store.schema.effects import Effect
from cellrace_store.schema.results import Result
from cellrace_store.schema.updates import Answer, Reply, Update

PAIRING_MS = 60_000

_encode = msgspec.msgpack.Encoder().encode


class Batch:
    """Collects the arguments of lua/commit.lua."""

    def __init__(self, keys: PartitionKeys) -> None:
        self._keys = keys
        self.appended_keys: list[str] = []
        self.appended: list[bytes] = []
        self.written_keys: list[str] = []
        # Triples of an operation and its two arguments; each SET takes the next written key.
        self.operations: list[Argument] = []
        self._messages: list[tuple[str, list[Update]]] = []
        self._last_of_channel: dict[str, int] = {}
        self._last_of_room: dict[str, int] = {}

    def append_log(self, room: str, moves: bytes) -> None:
        self.appended_keys.append(self._keys.log(room))
        self.appended.append(moves)

    def write_log(self, room: str, log: bytes, lifetime: int) -> None:
        self.written_keys.append(self._keys.log(room))
        self.operations += ("set", log, lifetime)

    def write_pairing(self, ticket: str, create: Create) -> None:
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

    def broadcast(self, room: str, event: Update) -> None:
        self._publish(self._keys.log(room), room, event)

    def tell(self, gateway: str, room: str, event: Update) -> None:
        self._publish(self._keys.gateway(gateway), room, event)

    def answer(self, origin: Origin | None, room: str, reply: Reply) -> None:
        if origin is not None:
            self.tell(origin[0], room, Answer(origin[1], reply))

    def publications(self) -> list[Argument]:
        """Channels and their messages, in turn."""
        flat: list[Argument] = []
        for channel, events in self._messages:
            flat += (channel, _encode(events))
        return flat

    def _publish(self, channel: str, room: str, event: Update) -> None:
        # Joins the channel's last message, unless it would overtake an event of the same room.
        index = self._last_of_channel.get(channel, -1)
        if index < self._last_of_room.get(room, 0):
            index = self._last_of_channel[channel] = len(self._messages)
            self._messages.append((channel, []))
        self._last_of_room[room] = index
        self._messages[index][1].append(event)
