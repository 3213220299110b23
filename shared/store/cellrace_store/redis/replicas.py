"""A link whose replies wait until the node's replicas have all that the node had by then."""

import asyncio
from functools import partial

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.address import Node
from cellrace_store.redis.link import Call, OnReply
from cellrace_store.redis.nodes import Nodes
from cellrace_store.redis.scripts import script

WAIT_MS = 1000
# A node with one slot has about one key in 16,384.
KEYS_TRIED = 100_000


class ConfirmingLink:
    """`WAIT` blocks its link, so the calls that come meanwhile go together and share the next.

    It covers only what its own link has written. A call may have read, or found already done, the
    work of another link, so each `WAIT` follows a small write of its own.
    """

    def __init__(self, nodes: Nodes, node: Node, replicas: int) -> None:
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
        self._link.send(("WAIT", self._replicas, WAIT_MS), partial(self._settle, sent, replies))

    def _settle(
        self, sent: list[tuple[Call, OnReply]], replies: list[object], count: int | StoreUnavailable
    ) -> None:
        cause: object = None
        if isinstance(marked := replies.pop(), StoreUnavailable):
            self._nodes.learn(marked, self._node)
            self._key, cause = None, marked
        elif isinstance(count, StoreUnavailable):
            cause = count
        elif count < self._replicas:
            cause = f"{count} of {self._replicas} answered in time"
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
