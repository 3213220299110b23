"""One client's wait for a quick match."""

import asyncio

from msgspec import UNSET, structs

from cellrace_gateway.access import addresses
from cellrace_gateway.access.visibility import attempt_running_error
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import new_room_id, place_for
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.messages import Unmatched, Waiting
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.commands import MATCH_QUEUE, FindMatch, Leave, Open, Person, Withdraw
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.room_log import Source
from cellrace_store.schema.updates import Paired, Queued, Reply

BEAT_SECONDS = 0.3


class QuickMatchSearch:
    __slots__ = ("_client", "_gateway", "_is_seen", "_seek", "_waiting")

    def __init__(self, gateway: Gateway, client: Client) -> None:
        self._gateway = gateway
        self._client = client
        self._seek: FindMatch | None = None
        self._is_seen = False
        self._waiting: asyncio.Task[None] | None = None

    async def match(self, request: requests.Match) -> None:
        gateway, client = self._gateway, self._client
        source: Source = request.deal or "drawn"
        if self._seek and (self._seek.source, self._seek.rival) == (source, request.rival):
            client.send(Waiting(self._is_seen, ref=request.ref))
            return
        self.withdraw()
        with place_for(gateway, client):
            person = await gateway.identify(client.token)
            await gateway.addresses.spend(client.address, addresses.ROOMS)
            if source == "daily":
                await self._check_attempt(person.id)
            if request.rival is not None:
                await self._check_rival(person, request.rival)
            rating = (await gateway.store.ratings.skill(person.id)).rating
        ticket, room = keys.random_id(), new_room_id(gateway)
        seek = FindMatch(MATCH_QUEUE, None, ticket, person, rating, room, source, request.rival)
        self._seek, self._is_seen = seek, False
        try:
            await gateway.workers.ask(structs.replace(seek))
        except BaseException:
            self.withdraw()
            raise
        client.send(Waiting(ref=request.ref))
        self._waiting = asyncio.create_task(self._wait(seek))

    async def unmatch(self, request: requests.Unmatch) -> None:
        if withdrawal := self._stop():
            await self._gateway.workers.ask(withdrawal, self._give_up_seat)
        self._client.send(Unmatched(ref=request.ref))

    def withdraw(self) -> None:
        if withdrawal := self._stop():
            self._gateway.workers.request(withdrawal, self._give_up_seat)

    def _stop(self) -> Withdraw | None:
        if self._waiting is not None:
            self._waiting.cancel()
        seek, self._seek, self._waiting = self._seek, None, None
        return None if seek is None else Withdraw(MATCH_QUEUE, None, seek.ticket)

    def _give_up_seat(self, reply: Reply) -> None:
        """The pairing came first, so the partner must see this player leave."""
        person = self._client.person
        if isinstance(reply, Paired) and person and reply.create.room not in self._client.following:
            self._gateway.workers.send(reply.create)
            self._gateway.workers.send(Leave(reply.create.room, None, person.id, self._gateway.id))

    async def _wait(self, seek: FindMatch) -> None:
        while self._seek is seek:
            try:
                await self._beat(seek)
            except (RequestError, StoreUnavailable) as error:
                if isinstance(error, RequestError) and error.code != "unavailable":
                    self._client.error(error)
                    self.withdraw()
            await asyncio.sleep(BEAT_SECONDS)

    async def _beat(self, seek: FindMatch) -> None:
        gateway, client = self._gateway, self._client
        if seek.source == "daily":
            await self._check_attempt(seek.player.id)
        reply = await gateway.workers.ask(structs.replace(seek))
        if isinstance(reply, Paired):
            viewer = await gateway.viewers.settle(seek.player.id)
            await self._settle_rating(reply.create)
            with place_for(gateway, client, reply.create.room):
                await gateway.feeds.enter(client, viewer, reply.create, UNSET)
            self._seek = None
        elif isinstance(reply, Queued) and reply.is_seen and not self._is_seen:
            self._is_seen = True
            client.send(Waiting(seen=True))

    async def _settle_rating(self, create: Open) -> None:
        """Say in the lobby if the pair has had its rated results for today."""
        assert isinstance(create.purpose, QuickMatch)
        create.purpose.rated = await self._gateway.store.pairs.may_be_rated(create.purpose.invited)

    async def _check_rival(self, person: Person, rival: str) -> None:
        if rival == person.id:
            raise RequestError("bad_message", "a player cannot be their own rival")
        players = self._gateway.store.players
        if not keys.is_player_id(rival) or (await players.named([rival]))[rival].deleted:
            raise RequestError("not_found", "there is no such player")
        await self._gateway.store.pairs.check_not_blocked(person.id, rival)

    async def _check_attempt(self, player: str) -> None:
        today = self._gateway.store.clock.today()
        attempt = await self._gateway.viewers.attempt(today, player)
        if attempt.state == "running" and attempt.room:
            raise attempt_running_error(attempt.room)
        if attempt.state != "unused":
            raise RequestError("daily_deal", "a daily match needs an unused attempt")
        if await self._gateway.store.deals.of_day(today) is None:
            raise unproved_error()
