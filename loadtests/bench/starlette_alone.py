"""A peer: starlette in one process, with no rules and no storage.

It runs on the gateway's libraries and settings, and sends messages of the same shape and size.
"""

import gc
import secrets
from dataclasses import dataclass, field
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from cellrace.running import allow_many_sockets, listen, url_of

TALLY = {"status": "playing", "home": 0, "moves": 0, "undos": 0, "hints": 0, "score": 0}
STEPS = [["QD", "a"]]

encode, decode = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder().decode


@dataclass
class Race:
    id: str = field(default_factory=lambda: secrets.token_hex(7))
    v: int = 0
    seats: list[WebSocket] = field(default_factory=list)


races: dict[str, Race] = {}


async def sign_up(request: Request) -> JSONResponse:
    return JSONResponse({"token": secrets.token_urlsafe()})


async def serve(socket: WebSocket) -> None:
    await socket.accept(socket.scope["subprotocols"][0])
    async for frame in socket.iter_bytes():
        request = decode(frame)
        if request["t"] == "play":
            await play(socket, request)
        else:
            await socket.send_bytes(encode(answer(socket, request) | {"ref": request["ref"]}))


async def play(socket: WebSocket, request: dict[str, Any]) -> None:
    race = races[request["room"]]
    race.v += 1
    seat = race.seats.index(socket)
    progress = {"t": "progress", "room": race.id, "v": race.v, "seat": seat, "tally": TALLY}
    move = {"t": "played", "seq": request["seq"], "move": request["move"], "steps": STEPS}
    await socket.send_bytes(encode(progress | move))
    await race.seats[1 - seat].send_bytes(encode(progress))


def answer(socket: WebSocket, request: dict[str, Any]) -> dict[str, Any]:
    if request["t"] == "hello":
        return {"t": "welcome"}
    race = Race() if request["t"] == "create" else races[request["room"]]
    races[race.id] = race
    if socket not in race.seats:
        race.seats.append(socket)
    you = race.seats.index(socket)
    return {"t": "room", "room": race.id, "v": race.v, "phase": "playing", "you": you}


def main() -> None:
    allow_many_sockets()
    routes = [Route("/api/players", sign_up, methods=["POST"]), WebSocketRoute("/ws", serve)]
    config = uvicorn.Config(
        Starlette(routes=routes),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="warning",
    )
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    listeners = listen("127.0.0.1", 0)
    print(f"starlette is ready at {url_of(listeners[0])}", flush=True)
    uvicorn.Server(config).run(listeners)


if __name__ == "__main__":
    main()
