"""A site whose viewers track every GET route, for every subject that has been named to it."""

import asyncio
import itertools
import json
import string
import time
from collections import defaultdict
from urllib.parse import urlsplit

from cellrace_gateway.api.operations import OPERATIONS
from cellrace_store import keys
from tests.support.services import eventually
from tests.support.sockets import PATIENCE, call, greeted_socket

# These answer with a file, with a new random race, or with what only a restart changes.
UNTRACKED = {
    *("get_calendar", "get_club_table_csv", "get_standings_csv", "get_preview_picture"),
    *("export_me", "get_exhibition", "get_retention", "get_site"),
}
TRACKED = [
    each for each in OPERATIONS if each.method == "GET" and each.handler.__name__ not in UNTRACKED
]


class Viewer:
    """`pushed` has the last status and body of each path. `changed` has those pushed again."""

    def __init__(self, socket):
        self.socket, self.pushed, self.changed = socket, {}, set()

    async def listen(self):
        async for frame in self.socket.socket:
            decoded = json.loads(frame)
            for message in decoded if isinstance(decoded, list) else [decoded]:
                assert message["t"] != "error", message
                if message["t"] == "tracked":
                    if self.pushed[message["path"]]:
                        self.changed.add(message["path"])
                    self.pushed[message["path"]] = (message["status"], message["body"])


class WatchedSite:
    """Ann is a moderator. She, Bob and a stranger are the viewers, and Cy only acts."""

    def __init__(self, services, stack):
        self.services, self.url, self._stack = services, services.url, stack
        self.subjects = defaultdict(list)
        self.called = set()
        self._viewers, self._routes = [], {}

    async def open(self):
        self.ann, self.bob, self.cy = [await self.connect() for _ in range(3)]
        self.called.add("create_player")
        await self.services.store.players.set_flag(self.ann.id, "moderator", True)
        for token in (None, self.ann.token, self.bob.token):
            viewer = Viewer(await self.connect(token=token, anonymous=token is None))
            self._stack.callback(asyncio.create_task(viewer.listen()).cancel)
            self._viewers.append(viewer)
        await self.watch(day=self.services.clock.today(), player=self.cy.id, round=1, seat=0)

    async def connect(self, **options):
        return await self._stack.enter_async_context(greeted_socket(self.url, **options))

    async def do(self, name, who, json=None, **parameters):
        """Call the route whose handler has this name."""
        route = next(each for each in OPERATIONS if each.handler.__name__ == name)
        path = route.path.format(**parameters)
        response = await call(self.url, route.method, path, who and who.token, json=json)
        assert response.is_success, (name, response.text)
        self.called.add(name)
        return response.json() if response.content else None

    async def watch(self, **subjects):
        """Track the routes that these values of their parameters complete."""
        for name, value in subjects.items():
            self.subjects[name].append(value)
        for route in TRACKED:
            names = [name for _, name, _, _ in string.Formatter().parse(route.path) if name]
            viewers = {"unused": self._viewers[:1], "required": self._viewers[1:]}
            for values in itertools.product(*(self.subjects[name] for name in names)):
                path = route.path.format(**dict(zip(names, values, strict=True)))
                if path not in self._routes:
                    self._routes[path] = route.path
                    for viewer in viewers.get(route.token, self._viewers):
                        viewer.pushed[path] = None
                        await viewer.socket.send("track", path=path)

    async def check(self, step):
        """Once the step's effects are stored, each viewer must come to have what a GET answers."""
        await eventually(self._is_settled)
        stale = [(viewer, path) for viewer in self._viewers for path in viewer.pushed]
        deadline = time.monotonic() + PATIENCE
        while stale:
            fresh = [await self._get(path, viewer.socket.token) for viewer, path in stale]
            pairs = zip(stale, fresh, strict=True)
            wrong = [(each, answer) for each, answer in pairs if each[0].pushed[each[1]] != answer]
            if wrong and time.monotonic() > deadline:
                (viewer, path), answer = wrong[0]
                assert viewer.pushed[path] == answer, f"{path} is stale after: {step}"
            stale = [each for each, _ in wrong]
            await asyncio.sleep(0.05 if stale else 0)

    def routes_that_changed(self):
        return {self._routes[path] for viewer in self._viewers for path in viewer.changed}

    async def _is_settled(self):
        store = self.services.store
        calls = [("HLEN", keys.UNARCHIVED_RATINGS)]
        for own in map(keys.PartitionKeys, range(store.partitions)):
            calls += [("HLEN", own.effects), ("XLEN", own.results), ("HLEN", own.unarchived)]
        return not any(await store.connection.many(calls))

    async def _get(self, path, token):
        """The test makes thousands of these, and httpx would take most of its time."""
        address = urlsplit(self.url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        authorization = f"Authorization: Bearer {token}\r\n" if token else ""
        writer.write(f"GET {path} HTTP/1.0\r\n{authorization}\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return int(head.split()[1]), json.loads(body)
