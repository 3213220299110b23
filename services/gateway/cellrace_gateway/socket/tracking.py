"""`track`: sends a GET route's answer whenever it has changed, so that no page has to poll."""

from starlette.types import Scope

from cellrace_gateway.access import addresses
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.tracked.answers import Question
from cellrace_gateway.tracked.trackers import Trackers
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import TRACKED_PATHS


class Tracking:
    """The paths that one connection tracks."""

    __slots__ = ("_client", "_gateway", "_questions", "_scope", "_trackers")

    def __init__(self, gateway: Gateway, client: Client, scope: Scope) -> None:
        self._gateway = gateway
        self._client = client
        self._scope = scope
        self._trackers: Trackers = scope["app"].state.trackers
        self._questions: dict[str, Question] = {}

    async def track(self, request: requests.Track) -> None:
        client, path = self._client, request.path
        await self._gateway.addresses.spend(client.address, addresses.TRACKS)
        async with self._gateway.looking.admit(client.address):
            question = Question.of(path, client)
            self.untrack(path)
            if len(self._questions) >= TRACKED_PATHS:
                message = f"a connection tracks at most {TRACKED_PATHS} paths"
                raise RequestError("rate_limited", message)
            self._questions[path] = question
            await self._trackers.add(question, client, self._scope, request.ref)

    async def ask_as_player(self) -> None:
        """The connection has just named its player, who may be answered otherwise."""
        for path, question in list(self._questions.items()):
            if Question.of(path, self._client) != question:
                await self.track(requests.Track(path))

    def untrack(self, path: str) -> None:
        if question := self._questions.pop(path, None):
            self._trackers.remove(question, self._client)

    def close(self) -> None:
        for path in list(self._questions):
            self.untrack(path)
