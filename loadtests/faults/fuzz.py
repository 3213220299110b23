"""Fuzzes our decoders and the solution importer with atheris (`pip install atheris`).

    python -m loadtests.faults.fuzz TARGET [-max_total_time=60] [other flags of libFuzzer]

A target takes any bytes, and raises only where the server would. Tests feed the same targets.
"""

import gc
import importlib
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FunctionType

import msgspec

import cellrace_engine as engine
from cellrace_game.room import timing
from cellrace_game.room.state import Room
from cellrace_protocol import requests
from cellrace_protocol.bodies import events, players
from cellrace_protocol.codecs import JSON, MSGPACK, UNREADABLE, BadMessage, Codec
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import BODY_BYTES
from cellrace_protocol.messages import Error
from cellrace_protocol.names import well_formed
from cellrace_protocol.shapes import Player
from cellrace_store.schema import room_log
from cellrace_store.schema.purposes import Race

DEFAULT_FLAGS = ("-max_total_time=60", "-timeout=10", f"-max_len={BODY_BYTES}")
OPENING = ["6a", "6b", "undo", "7b"]


def frame(codec: Codec, data: bytes) -> None:
    """A frame is a request or a `bad_message`, and either can be encoded for its next hop."""
    try:
        request = codec.decode_request(data, codec.binary)
    except BadMessage as error:
        codec.encode(Error("bad_message", str(error), ref=error.ref))
    else:
        codec.encode(request)
        MSGPACK.encode(msgspec.structs.replace(request, ref=None))


def body(data: bytes) -> None:
    for shape in (players.NewPlayer, players.NewName, players.TransferCode, events.NewEvent):
        try:
            decoded = msgspec.json.decode(data, type=shape)
        except UNREADABLE:
            continue
        name = getattr(decoded, "name", None) or getattr(decoded, "title", "")
        with suppress(RequestError):
            name = well_formed(str(name))
        JSON.encode(name)


def log(data: bytes) -> None:
    """What a worker does with a log outside the guard that it has round each command."""
    try:
        record = room_log.decode_log(data)
        players = {player: Player(player, "Name") for player in record.players}
        room = Room("0-fuzz", record, 0)
        room.restore(players, [_game(record, seat) for seat in record.seats])
        deadline = timing.next_deadline(room)
    except (room_log.UnreadableLog, engine.Refusal, ValueError):
        return
    assert deadline is None or abs(deadline) < 2**53, "Redis would round the deadline"
    record.v += 1
    MSGPACK.encode(room.snapshot(0, full=True))


def _game(record: room_log.RoomRecord, seat: room_log.SeatRecord) -> engine.Game | None:
    if record.deal is None or not record.is_dealt or seat.final is not None:
        return None
    return engine.replay(record.deal, record.variant, seat.commands)


def solution(data: bytes) -> None:
    """The first byte picks the variant. A translation must replay."""
    variant = list(engine.VARIANTS)[data[0] % len(engine.VARIANTS) if data else 0]
    engine.heading_of(data[1:])
    try:
        commands = engine.translate(data[1:], 1, variant)
    except engine.TranslationError as error:
        JSON.encode(str(error))
        commands = error.commands
    engine.replay(1, variant, commands)


_REQUESTS = [
    requests.Hello("token", ref=1),
    requests.Create("race", 1, seats=3, listed=True, key="key", bot="swift", ref="ref"),
    requests.Create("solo", position=requests.Position("0-room", 3)),
    requests.Play("0-room", 1, "83v4", ref=0.5),
    requests.React("0-room", "gg"),
    requests.Track("/api/daily?offset=0"),
]
_SEAT = room_log.SeatRecord("player", ranked=True, commands=OPENING[:2], times=[10, 20])
_RECORD = room_log.RoomRecord(
    *(Race(), "freecell", "daily", 1, "2030-01-01", room_log.Rules(2, 900), 1_893_456_000_000),
    phase="playing",
    starts_at=1_893_456_003_000,
    seats=[_SEAT, room_log.SeatRecord("bot-swift", "bot", script=[(5, "6a")], pace="swift")],
)
_BODIES = [
    '{"name":"Ада \\u0041","bot":true}',
    '{"code":"ABCDE-23456"}',
    '{"title":"Friday","pace":"open","deals":[1,2],"ends_at":1893456000000}',
]
_TEXTS = ["#1 Name (2nd try)\n6A 6B 7C 3d 8h", "6a 6b undo 7b 83v2 finish resign", "1a\t2b\r\nab"]

# For each name, the target and valid inputs to start from.
TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "json": (partial(frame, JSON), list(map(JSON.encode, _REQUESTS))),
    "msgpack": (partial(frame, MSGPACK), list(map(MSGPACK.encode, _REQUESTS))),
    "body": (body, [text.encode() for text in _BODIES]),
    "log": (log, [room_log.encode_record(_RECORD) + room_log.encode_move((0, "undo", 30))]),
    "solution": (solution, [b"\0" + text.encode() for text in _TEXTS]),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}")
    try:
        atheris = importlib.import_module("atheris")
    except ImportError:
        sys.exit("this needs atheris: pip install atheris")
    target, seeds = TARGETS[sys.argv[1]]
    # To instrument the libraries too would take minutes.
    for each in gc.get_objects():
        if isinstance(each, FunctionType) and str(each.__module__).startswith(
            ("cellrace", "__main__")
        ):
            atheris.instrument_func(each)
    with tempfile.TemporaryDirectory(prefix="cellrace-fuzz-") as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], *DEFAULT_FLAGS, *sys.argv[2:], corpus], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
