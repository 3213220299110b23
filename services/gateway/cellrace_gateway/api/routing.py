"""Finds a request's route without trying all of them, as starlette's router would."""

from collections.abc import Iterable
from itertools import chain

from starlette.routing import BaseRoute, Match, Route
from starlette.types import Receive, Scope, Send


class RouteTable(BaseRoute):
    """Stands for many routes. No path may have a parameter in its first part below `/api`."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self._by_head: dict[str, list[Route]] = {}
        for route in routes:
            assert "{" not in _head_of(route.path), route.path
            self._by_head.setdefault(_head_of(route.path), []).append(route)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        best: tuple[Match, Scope] = (Match.NONE, {})
        for route in self._by_head.get(_head_of(scope["path"]), ()):
            match, found = route.matches(scope)
            if match is Match.FULL:
                return match, {**found, "route": route}
            if match is Match.PARTIAL:
                best = (match, {**found, "route": route})
        return best

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope["route"].handle(scope, receive, send)

    def methods_for(self, scope: Scope) -> list[str]:
        """Each method of a path is a route of its own, and starlette names only one route's."""
        routes = self._by_head[_head_of(scope["path"])]
        fitting = (route for route in routes if route.matches(scope)[0] is not Match.NONE)
        return sorted(set(chain.from_iterable(route.methods or () for route in fitting)))


def _head_of(path: str) -> str:
    return path.removeprefix("/api")[1:].partition("/")[0]
