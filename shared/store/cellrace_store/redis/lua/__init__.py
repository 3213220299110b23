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
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

import msgspec

from cellrace_protocol.ids import ProcessId
from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import ClubKeys, DayKeys, PlayerKeys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument, settle

Given = ParamSpec("Given")
Result = TypeVar("Result")
Keys = Sequence[str]
Arguments = Sequence[Argument]

_SPREAD = (list, tuple)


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
        if isinstance(value, _SPREAD):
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

# Players and their devices
@script
def create_player(account: str, *, lifetime: int, fields: Arguments) -> None: ...
@script
def set_if_player(account: str, hash: str, *, field: str, value: Argument) -> bool: ...
@script
def rename(account: str, *, name: str, is_forced: bool) -> bool: ...
@script
def keep_player(own: PlayerKeys, *, lifetime: int) -> None: ...
@script
def visit(account: str, *, device: str, now: int, today: str) -> bool: ...
@script
def add_token(account: str, *, kind: str, receipt: str, device: str, label: str, now: int,
              most: int, proof: str, next_code: str | None) -> bool: ...
@script
def bind_colleague(account: str, *, colleague: str) -> bool: ...
@script
def swap(key: str, *, old: str, new: str) -> bool: ...
@script
def sign_out(account: str, *, device: str, by: str) -> None: ...
@script
def set_recovery(
    account: str, *, code: str, device: str, replace: bool
) -> Literal["set", "exists", "signed_out"]: ...
@script
def take_transfer(transfer: str, *, receipt: str) -> str | None: ...
@script
def count(activity: str, *, field: str, lifetime: int, by: int) -> None: ...
@script
def open_case(queue: str, case: str, *, case_id: str, now: int, most_cases: int, most_fields: int,
              fields: Arguments) -> bool: ...
@script
def close_cases(queue: str, cases: Keys, *, ids: Keys) -> int: ...

# Days, deals and searches
@script
def claim(day: DayKeys, *, player: str, room: str, now: int, forfeit_ms: int) -> bytes: ...
@script
def end_attempt(day: DayKeys, *, player: str, room: str, merit: int | None = None,
                entry: bytes | None = None) -> bool: ...
@script
def forget_attempt(day: DayKeys, *, player: str) -> None: ...
@script
def set_daily(days: str, numbers: str, pools: Keys, *, day: str, deal: int) -> bool: ...
@script
def fill_pool(pool: str, numbers: str, *, bound: int, deals_and_lines: Arguments) -> None: ...
@script
def draw(pool: str, recent: Keys, *, wanted: int, floor: int, remembered: int,
         lifetime: int) -> list[tuple[int, str]] | None: ...
@script
def queue_search(queue: Keys, *, subject: str, asker: str, now: int, bound: int) -> bool: ...
@script
def take_search(queue: Keys, *, now: int, again_at: int) -> tuple[str, int] | None: ...
@script
def drop_search(queue: Keys, *, subject: str) -> None: ...

# Clubs and lists
@script
def found_club(club: ClubKeys, *, player: str, now: int, name: str, secret: str) -> None: ...
@script
def join_club(club: ClubKeys, *, player: str, now: int, secret: str,
              most: int) -> Literal["not_found", "removed", "club_full"] | None: ...
@script
def leave_club(club: ClubKeys, *, player: str, now: int, frozen_before: int, how: str,
               most_former: int) -> None: ...
@script
def set_admin(club: ClubKeys, *, player: str, is_admin: bool) -> bool: ...
@script
def plan_weekly(club: str, *, weekly: bytes, planned: bytes, next_planned: bytes) -> None: ...
@script
def note_entry(account: str, events: str, *, event: str, at: int, bound: int) -> None: ...
@script
def list_room(lists: Keys, *, room: str, at: int, name: str, bound: int) -> None: ...
@script
def show_listed(listed: str, snapshots: str, *, rooms_and_snapshots: Arguments) -> None: ...

# Games, ratings and their way to the archive
@script
def index_game(account: str, running: str, *, room: str, started_at: int, game: bytes,
               bound: int) -> None: ...
@script
def guard(guards: Keys, *, guard: str, now: int, ends_at: int, bound: int) -> None: ...
@script
def rate(ratings: Keys, *, room: str, changes: bytes, rows: bytes, players: Arguments) -> bool: ...
@script
def hide_rating(ratings: Keys, *, player: str, hide: bool, skill: bytes, score: int) -> bool: ...
@script
def read_logs(logs: Keys, *, most: int) -> list[bytes | None]: ...
@script
def release_logs(unarchived: str, logs: Keys, *, marks: Arguments) -> None: ...
@script
def put_back(log: str, *, lifetime: int, contents: bytes | None = None) -> bool: ...
@script
def seal_day(day: DayKeys, *, attempts: int) -> bool: ...
@script
def read_board(board: str, entries: str, *, start: int,
               count: int) -> list[tuple[bytes, bytes, bytes]]: ...
@script
def release_day(day: DayKeys) -> None: ...

# Duels
@script
def write_duel(duel: str, undecided: str, touched: Keys, *, stored: bytes, ids: str,
               calls: Arguments) -> bool: ...

# Upgrades
@script
def begin_upgrade(meta: str, *, format: int, mark: str) -> None: ...
@script
def fence(old_lease: str, state: str) -> None: ...
@script
def replace_in_list(key: str, *, old: bytes, new: bytes) -> None: ...
@script
def rewrite_entries(stream: str, *, entries: Arguments) -> None: ...

# Limits by address
@script
def salt(key: str, *, new_salt: str, lifetime: int) -> str: ...
@script
def spend(counter: str, *, allowance: int, window: int) -> bool: ...
@script
def refund(counter: str) -> None: ...
@script
def count_connections(counts: str, *, gateway: str, count: int, seconds: int) -> int: ...
