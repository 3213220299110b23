"""One room as a gateway follows it. All its followers are at the same `v`."""

from dataclasses import dataclass
from typing import Protocol

from cellrace_gateway.access.room_message import room_message
from cellrace_gateway.access.visibility import Sight, Viewer, sight_of
from cellrace_gateway.rooms.client import Client, Deliveries
from cellrace_protocol.codecs import Codec
from cellrace_protocol.errors import RequestError
from cellrace_protocol.messages import Message, Played, Presence, Progress, Reaction
from cellrace_protocol.shapes import Phase, Ref
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Moved, Present, Reacted


@dataclass(slots=True, eq=False)
class Follower:
    viewer: Viewer
    sight: Sight


class Onlooker(Protocol):
    """Is told of all that a feed shows its followers, just after the messages have been queued."""

    def entered(self, feed: "Feed", room: Snapshot, client: Client) -> None: ...
    def shown(self, feed: "Feed", room: Snapshot) -> None: ...
    def moved(self, feed: "Feed", move: Moved) -> None: ...


def played_message(move: Moved) -> Played:
    return Played(move.room, move.v, move.seat, move.seq, move.move, move.steps, move.tally)


class Feed:
    __slots__ = (
        "_audiences",
        "_deliveries",
        "_onlooker",
        "event",
        "followers",
        "is_stale",
        "phase",
        "players",
        "presence",
        "room",
        "used_at",
        "v",
    )

    def __init__(self, room: str, deliveries: Deliveries, onlooker: Onlooker) -> None:
        self.room = room
        self.v = -1
        self.phase: Phase = "lobby"
        self.event: str | None = None
        self.players: list[str] = []
        self.is_stale = False
        self.used_at = 0.0
        self.followers: dict[Client, Follower] = {}
        self._deliveries = deliveries
        self._onlooker = onlooker
        self.presence: Presence | None = None
        self._audiences: list[tuple[Sight, Codec, list[Client]]] | None = None

    def has_overtaken(self, room: Snapshot, asked_at: int = -1) -> bool:
        """Whether the snapshot may just be late, as from a primary that hung and has woken.

        One that is below the `v` at which it was asked for shows that the store has gone back.
        """
        return asked_at <= room.v < self.v

    def show(self, room: Snapshot, but: Client | None = None, again: bool = False) -> None:
        """Bring the followers to this snapshot, unless they are there already and not `again`."""
        self.is_stale = False
        # An ended room is read from its log, which can be ahead of the updates on their way.
        if (room.v == self.v and not again) or (room.v < self.v and self.phase == "ended"):
            return
        self.v, self.phase, self._audiences = room.v, room.phase, None
        self.event = room.purpose.event if isinstance(room.purpose, EventGame) else None
        self.players = [seat.player.id for seat in room.seats]
        for follower in self.followers.values():
            follower.sight = sight_of(room, follower.viewer)
        for sight, codec, clients in self._grouped():
            self._deliver(codec.encode(room_message(room, sight)), sight, clients, but)
            if sight.you is not None and room.seats[sight.you].ending == "daily_deal":
                for client in clients:
                    client.error(RequestError("daily_deal", "you have used today's attempt"))
        self._onlooker.shown(self, room)

    def enter(self, room: Snapshot, client: Client, viewer: Viewer, ref: Ref) -> None:
        """Answer a client with this snapshot, and send it every change after it."""
        self.show(room, but=client)
        sight = sight_of(room, viewer)
        self.followers[client] = Follower(viewer, sight)
        client.following.add(self.room)
        self._audiences = None
        message = room_message(room, sight)
        message.ref = ref
        client.send(message)
        if client.wants_presence and self.presence:
            client.send(self.presence)
        self._onlooker.entered(self, room, client)

    def leave(self, client: Client) -> None:
        del self.followers[client]
        client.following.remove(self.room)
        client.want_analysis(self.room, False)
        self._audiences = None

    def drop(self, client: Client) -> None:
        """Take out a follower who is about to enter a feed of the same room."""
        del self.followers[client]
        self._audiences = None

    def hand_over(self, client: Client, other: "Feed") -> None:
        """Make a follower another feed's, of the same room. It is sent nothing yet."""
        other.followers[client] = self.followers.pop(client)
        self._audiences = other._audiences = None

    def pass_move(self, move: Moved, but: Client | None) -> None:
        """Pass on the move that comes next after `v`."""
        self.v = move.v
        for sight, codec, clients in self._grouped():
            if clients[0] is but and len(clients) == 1:
                continue
            message: Message
            if move.seat in sight.boards:
                message = played_message(move)
            else:
                message = Progress(move.room, move.v, move.seat, move.tally)
            self._deliver(codec.encode(message), sight, clients, but)
        self._onlooker.moved(self, move)

    def pass_presence(self, present: Present) -> None:
        self.presence = Presence(self.room, present.players, present.watchers)
        self._pass_extra(self.presence, but_seat=-1)

    def pass_reaction(self, reacted: Reacted) -> None:
        self._pass_extra(Reaction(self.room, reacted.seat, reacted.reaction), reacted.seat)

    def attendance(self) -> tuple[list[str], int]:
        """The seated players who follow here, and the count of other followers."""
        players, watchers = set(), 0
        for sight, _, clients in self._grouped():
            if sight.you is None:
                watchers += len(clients)
            elif clients[0].person:
                players.add(clients[0].person.id)
        return sorted(players), watchers

    def _grouped(self) -> list[tuple[Sight, Codec, list[Client]]]:
        """The followers, grouped so that a message is encoded once for each sight and codec."""
        if self._audiences is None:
            groups: dict[tuple[Sight, Codec], list[Client]] = {}
            for client, follower in self.followers.items():
                groups.setdefault((follower.sight, client.codec), []).append(client)
            self._audiences = [(sight, codec, group) for (sight, codec), group in groups.items()]
        return self._audiences

    def _deliver(
        self, data: bytes, sight: Sight, clients: list[Client], but: Client | None
    ) -> None:
        for client in clients:
            if client is not but:
                client.outbox.append(data)
        if sight.you is None:
            self._deliveries.later(clients)
        else:
            self._deliveries.soon(clients)

    def _pass_extra(self, message: Presence | Reaction, but_seat: int) -> None:
        for sight, codec, clients in self._grouped():
            wanting = [client for client in clients if client.wants_presence]
            if wanting and sight.you != but_seat:
                self._deliver(codec.encode(message), sight, wanting, None)
