"""The sockets of each player, which are checked again whenever that player has changed."""

from cellrace_gateway.access.viewers import Viewers
from cellrace_gateway.events.following import EventFeeds, gone_error
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.rooms.client import POLICY_VIOLATION, Client
from cellrace_gateway.rooms.feeds import Feeds
from cellrace_protocol import messages
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.store import Store


class Connected:
    def __init__(
        self, store: Store, viewers: Viewers, rooms: RoomReader, feeds: Feeds, events: EventFeeds
    ) -> None:
        self._store = store
        self._viewers = viewers
        self._rooms = rooms
        self._feeds = feeds
        self._events = events
        self._clients: dict[str, set[Client]] = {}

    def __len__(self) -> int:
        """How many players are connected to this gateway."""
        return len(self._clients)

    def of(self, player: str) -> set[Client]:
        return self._clients.get(player, set())

    def add(self, client: Client, player: str) -> None:
        self._clients.setdefault(player, set()).add(client)

    def remove(self, client: Client) -> None:
        """The socket has closed."""
        for room in list(client.following):
            self._feeds.leave(client, room)
        for event in list(client.events):
            self._events.leave(client, event)
        if player := client.player:
            self.of(player).discard(client)
            if not self.of(player):
                self._clients.pop(player, None)

    async def recheck(self, players: set[str]) -> None:
        for client in [client for player in players for client in self.of(player)]:
            try:
                await self._identify(client)
            except RequestError as error:
                client.error(error)
                client.drop(POLICY_VIOLATION, "this token is no longer accepted")
            else:
                await self._leave_closed_clubs(client)
        self._events.refresh(players)
        await self._feeds.refresh(players)

    async def _identify(self, client: Client) -> None:
        person = await self._store.players.authenticate(client.token or "")
        if person != client.person:
            client.person = person
            client.send(messages.Renamed(Player(person.id, person.name)))

    async def _leave_closed_clubs(self, client: Client) -> None:
        for event in list(client.events):
            try:
                await self._viewers.event(client.player, event, may_be_stale=True)
            except RequestError as error:
                self._events.leave(client, event)
                client.error(gone_error(error, event))
        for room in [room for room in client.following if self._feeds[room].event]:
            try:
                await self._viewers.is_admitted(client.player, await self._rooms.record(room))
            except RequestError as error:
                self._feeds.leave(client, room)
                client.error(RequestError(error.code, error.message, values={"room": room}))
