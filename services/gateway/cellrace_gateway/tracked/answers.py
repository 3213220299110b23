"""Works out what a GET route answers to a socket, as the `tracked` message."""

import logging
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import Scope

from cellrace_gateway.api.calls import Call, Operation, problem_of
from cellrace_gateway.api.operations import OPERATIONS
from cellrace_gateway.gateway import as_request_error
from cellrace_gateway.rooms.client import Client
from cellrace_protocol.codecs import Codec
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import TRACKED_BYTES
from cellrace_protocol.messages import Tracked
from cellrace_protocol.shapes import Ref
from cellrace_store import topics
from cellrace_store.errors import StoreUnavailable

_ROUTES = [(compile_path(each.path)[0], each) for each in OPERATIONS if each.method == "GET"]
_PASSING = ("unavailable", "rate_limited")

logger = logging.getLogger(__name__)


class Answer:
    """A route's answer, which is encoded once for each codec."""

    __slots__ = ("_encoded", "body", "path", "status")

    def __init__(self, path: str, status: int, body: object) -> None:
        self.path = path
        self.status = status
        self.body = body
        self._encoded: dict[Codec, bytes] = {}

    def encoded(self, codec: Codec, ref: Ref = msgspec.UNSET) -> bytes:
        if codec not in self._encoded:
            data = codec.encode(Tracked(self.path, self.status, self.body))
            if len(data) > TRACKED_BYTES:
                self.status, self.body = problem_of(_too_large_error())
                data = codec.encode(Tracked(self.path, self.status, self.body))
            self._encoded[codec] = data
        if ref is msgspec.UNSET:
            return self._encoded[codec]
        return codec.encode(Tracked(self.path, self.status, self.body, ref=ref))


class Question(NamedTuple):
    """A path and the token that it is asked with. All who ask the same get the same answer."""

    path: str
    token: str | None

    @classmethod
    def of(cls, path: str, client: Client) -> "Question":
        operation, _ = _route(path)
        return cls(path, None if operation.token == "unused" else client.token)


class Answers:
    def __init__(self) -> None:
        # A route that shares its work returns the same object to many, one after another.
        self._last: dict[str, Answer] = {}

    async def work_out(self, question: Question, client: Client, scope: Scope) -> Answer:
        """`client` is one who asks the question, and `scope` is that of its socket."""
        path, (operation, parameters) = question.path, _route(question.path)
        person = client.person if question.token else None
        try:
            if operation.token == "required" and person is None:
                raise RequestError("unauthorized", "this needs a player's token")
            request = _request(question, parameters, scope)
            body = await operation.handler(Call(request, b"", person, client.address))
            if isinstance(body, Response | msgspec.Raw):
                raise RequestError("bad_message", "this answer is a file: get it over HTTP")
        except (RequestError, StoreUnavailable) as error:
            return _failure(path, as_request_error(error))
        except Exception:
            logger.exception("A tracked %s failed", operation.path)
            return _failure(path, RequestError("unavailable", "the server failed on this request"))
        last = self._last.get(operation.path)
        if last is None or last.body is not body or last.path != path:
            last = self._last[operation.path] = Answer(path, operation.status, body)
        return last


@lru_cache(1024)
def _route(path: str) -> tuple[Operation, dict[str, Any]]:
    for pattern, operation in _ROUTES:
        if match := pattern.match(path.partition("?")[0]):
            return operation, match.groupdict()
    raise RequestError("not_found", "there is no such route")


def _request(question: Question, parameters: dict[str, Any], socket: Scope) -> Request:
    route, _, query = question.path.partition("?")
    headers = [(b"authorization", f"Bearer {question.token}".encode())] if question.token else []
    return Request(
        {
            "type": "http",
            "method": "GET",
            "app": socket["app"],
            "path": route,
            "path_params": parameters,
            "query_string": query.encode(errors="replace"),
            "headers": headers,
        }
    )


def _failure(path: str, error: RequestError) -> Answer:
    if error.code in _PASSING:
        topics.recheck_in(topics.RETRY_SECONDS)
    return Answer(path, *problem_of(error))


def _too_large_error() -> RequestError:
    size = f"{TRACKED_BYTES // 1024} KiB"
    return RequestError("too_large", f"a tracked answer has at most {size}: ask for a smaller page")
