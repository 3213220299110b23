"""A `play` on its way: from the client's request to its `played` or `refused`."""

import time

from cellrace_gateway.metrics import ACKNOWLEDGEMENTS
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.rooms.feed import played_message
from cellrace_gateway.workers import Workers
from cellrace_protocol import requests
from cellrace_store.schema import commands
from cellrace_store.schema.updates import Failed, Moved, Reply

# Longer than any command, so what is cut is still refused for its notation.
MOVE_LENGTH = 24


class Move:
    __slots__ = ("_sent_at", "client", "request")

    def __init__(self, client: Client, request: requests.Play) -> None:
        self.client = client
        self.request = request
        self._sent_at = time.monotonic()

    def __call__(self, reply: Reply) -> None:
        if isinstance(reply, Failed):
            code = "not_seated" if reply.code == "no_such_room" else reply.code
            self.client.refuse(self.request, code, reply.message)
        elif isinstance(reply, Moved):
            if reply.room in self.client.following:
                # A follower gets moves in the order of `v` only, and a `room` will fill its gap.
                self.client.refuse(self.request, "duplicate", "the command is stored")
            else:
                self.acknowledge(reply)

    def acknowledge(self, move: Moved) -> None:
        played = played_message(move)
        played.ref = self.request.ref
        self.client.send(played)
        ACKNOWLEDGEMENTS.observe(time.monotonic() - self._sent_at)


def play(workers: Workers, client: Client, player: str, request: requests.Play) -> None:
    is_following = request.room in client.following
    move = request.move[:MOVE_LENGTH]
    command = commands.Play(
        request.room, None, player, request.seq, move, not is_following, request.line
    )
    workers.request(command, Move(client, request))
