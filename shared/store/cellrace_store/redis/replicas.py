"""How many replicas each primary has, and a link whose replies wait for them."""

import asyncio
import re
import time
from functools import partial
from typing import Any

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.address import Node
from cellrace_store.redis.link import Call, OnReply
from cellrace_store.redis.nodes import Nodes
from cellrace_store.redis.scripts import script

WAIT_MS = 1000
# A node with one slot has about one key in 16,384.
KEYS_TRIED = 100_000
SILENT_REPLICA_SECONDS = 1
# While a node is being replaced, a primary has one replica more. Were that number remembered, play
# would stop when the old node leaves.
SETTLING_SECONDS = 600


def replicas_in_sync(info: str) -> int:
    """A replica reports each second. A hung or replaced link stays listed for a minute."""
    found = re.findall(r"ip=(\S*?,port=[1-9]\d*),state=online,offset=\d+,lag=(-?\d+)", info)
    return len({place for place, lag in found if int(lag) <= SILENT_REPLICA_SECONDS})


class Replicas:
    """A write waits for the `given` number, or with none for the most that its primary has had."""

    def __init__(self, nodes: Nodes, given: int | None) -> None:
        self.given = given
        # By a primary's first slot: the remembered count; the present one, and when that began.
        self.most: dict[int, int] = {}
        self._present: dict[int, tuple[int, float]] = {}
        self._nodes = nodes

    def awaited(self, node: Node) -> int:
        return self.most_of(node) if self.given is None else self.given

    def most_of(self, node: Node) -> int:
        """A primary that has not been counted yet is taken to have as many as any other."""
        slot = self._nodes.first_slots.get(node, -1)
        if slot in self._present:
            return max(self._present[slot][0], self.most.get(slot, 0))
        return max([0, *self.most.values(), *(count for count, _ in self._present.values())])

    def remember(self, slot: int, count: int) -> None:
        self.most[slot] = max(count, self.most.get(slot, 0))

    def settle(self) -> None:
        """Remember a primary's first replicas at once, and a higher count when it has lasted."""
        for slot, (count, since) in self._present.items():
            if not self.most.get(slot) or time.monotonic() - since >= SETTLING_SECONDS:
                self.remember(slot, count)

    def note(self, slot: int, count: int) -> None:
        if slot not in self._present or self._present[slot][0] != count:
            self._present[slot] = (count, time.monotonic())

    def note_info(self, slot: int, reply: asyncio.Future[bytes]) -> None:
        if not reply.cancelled() and not reply.exception():
            self.note(slot, replicas_in_sync(reply.result().decode(errors="replace")))


class ConfirmingLink:
    """A reply waits until the node's replicas have all that the node had by then.

    `WAIT` blocks its link, so the calls that come meanwhile go together and share the next.
    It covers only what its own link has written. A call may have read, or found already done, the
    work of another link, so each `WAIT` follows a small write of its own.
    """

    def __init__(self, nodes: Nodes, node: Node, replicas: Replicas) -> None:
        self._nodes = nodes
        self._node = node
        self._replicas = replicas
        self._link = nodes.link(node)
        self.scripts = self._link.scripts
        self._unsent: list[tuple[Call, OnReply]] = []
        self._is_busy = False
        self._key: str | None = None

    @property
    def is_closed(self) -> bool:
        return self._link.is_closed

    def send(self, call: Call, on_reply: OnReply) -> None:
        self._unsent.append((call, on_reply))
        if not self._is_busy:
            self._is_busy = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        sent, self._unsent = self._unsent, []
        replies: list[object] = []
        for call, _ in sent:
            self._link.send(call, replies.append)
        self._key = self._key or self._own_key()
        self._link.send(("EVAL", script("mark").source, 1, self._key), replies.append)
        wanted = self._replicas.awaited(self._node)
        self._link.send(("WAIT", wanted, WAIT_MS), partial(self._settle, sent, replies, wanted))

    def _settle(
        self, sent: list[tuple[Call, OnReply]], replies: list[object], wanted: int, count: Any
    ) -> None:
        cause: object = None
        if isinstance(marked := replies.pop(), StoreUnavailable):
            self._nodes.learn(marked, self._node)
            self._key, cause = None, marked
        elif isinstance(count, StoreUnavailable):
            cause = count
        elif count < wanted:
            cause = f"{count} of {wanted} answered in time"
        for (_, on_reply), reply in zip(sent, replies, strict=True):
            is_unconfirmed = cause and not isinstance(reply, StoreUnavailable)
            on_reply(
                StoreUnavailable(f"no word from replicas: {cause}") if is_unconfirmed else reply
            )
        if self._unsent:
            self._flush()
        else:
            self._is_busy = False

    def _own_key(self) -> str:
        """One that this node has. It is drawn, in case the last one's slot is being moved."""
        tries = KEYS_TRIED if self._node in self._nodes.primaries else 0
        drawn = (keys.new_mark() for _ in range(tries))
        return next((key for key in drawn if self._nodes.owner(key) == self._node), keys.new_mark())
