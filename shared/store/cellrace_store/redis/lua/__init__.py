"""A typed function for each Lua script in this folder, whose file says what it does.

A function takes the connection, then the script's KEYS by position, then its ARGV by keyword, which
are sent in the order of the signature. A list is spread, a bool is 1 or 0, and None is left out.
The call is sent at once. Its reply is checked against the return type, and is decoded as text
unless that type names `bytes`.
"""

# mypy: disable-error-code="empty-body"

import asyncio
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import msgspec

from cellrace_protocol.ids import ProcessId
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument, settle

Given = ParamSpec("Given")
Result = TypeVar("Result")
Keys = Sequence[str]
Arguments = Sequence[Argument]


def script(
    declared: Callable[Given, Result],
) -> Callable[Concatenate[Connection, Given], asyncio.Future[Result]]:
    """Turn a signature into a call of the script that has the same name."""
    defaults, spec = declared.__kwdefaults__ or {}, inspect.getfullargspec(declared)
    result = spec.annotations["return"]
    is_text = "bytes" not in repr(result)

    def run(connection: Connection, /, *keys: Given.args, **named: Given.kwargs) -> Any:
        def take(reply: object) -> None:
            if type(reply) is not StoreUnavailable:
                try:
                    reply = msgspec.convert(
                        _text(reply) if is_text else reply, result, strict=False
                    )
                except ValueError as error:
                    reply = StoreUnavailable(f"{declared.__name__}.lua gave a wrong reply: {error}")
            settle(answered, reply)

        answered = asyncio.get_running_loop().create_future()
        arguments = map((defaults | named).__getitem__, spec.kwonlyargs)
        connection.send_script(declared.__name__, _spread(keys), _spread(arguments), take)
        return answered

    return run


def _spread(values: Iterable[Any]) -> list[Any]:
    flat: list[Any] = []
    for value in values:
        if isinstance(value, list | tuple):
            flat += value
        elif value is not None:
            flat.append(int(value) if type(value) is bool else value)
    return flat


def _text(reply: object) -> object:
    if isinstance(reply, list):
        return list(map(_text, reply))
    return reply.decode() if isinstance(reply, bytes) else reply


class Backlogs(NamedTuple):
    owner: ProcessId | None
    epoch: int
    waiting: int
    lag_ms: int
    effects: int
    results: int
    unreadable: int
    results_lag_ms: int


# fmt: off
# The store as a whole
@script
def meta(meta: str, *, format: int, partitions: int) -> None: ...
@script
def raise_marks(marks: str, *, fields_and_values: Arguments) -> None: ...
@script
def may(key: str, *, calls: str) -> list[bool]: ...
@script
def report(processes: str, *, process: ProcessId, report: bytes) -> None: ...
@script
def heartbeat(workers: str, *, worker: ProcessId, lifetime: int) -> list[ProcessId]: ...
@script
def roster(workers: str) -> list[ProcessId]: ...

# Partitions
@script
def send(stream: str, lease: str, *, bound: int, entry: bytes, now: int, channel_suffix: str,
         is_kept: bool) -> bool: ...
@script
def acquire(lease: str, state: str, commands: str, *, worker: ProcessId,
            lifetime: int) -> tuple[int, bytes] | None: ...
@script
def commit(own: Keys, appended_to: Keys, written: Keys, *, epoch: int, after: bytes, last: bytes,
           worker: ProcessId, lease_ms: int, digest: str, channel_suffix: str,
           counts: tuple[int, int], appended: Arguments, operations: Arguments,
           publications: Arguments) -> int | str: ...
@script
def publish(state: str, *, channel_suffix: str, publications: Arguments) -> None: ...
@script
def release(lease: str, state: str, *, epoch: int) -> None: ...
@script
def partition_state(own: Keys, *, now: int) -> Backlogs: ...
@script
def set_aside(unreadable: str, *, data: bytes) -> None: ...
@script
def settle_result(results: str, *, group: str, entry: bytes) -> None: ...

# Limits by address
@script
def salt(key: str, *, new_salt: str, lifetime: int) -> str: ...
@script
def spend(counter: str, *, allowance: int, window: int) -> bool: ...
@script
def refund(counter: str) -> None: ...
@script
def count_connections(counts: str, *, gateway: str, count: int, seconds: int) -> int: ...
