"""docs/schema/ is what the code makes, and describes what a real server says."""

import json
import subprocess
import sys

import httpx
import pytest
from jsonschema import Draft202012Validator, ValidationError

from tests.hosting.tools import ROOT
from tests.support.lines import winning_line
from tests.support.sockets import greeted_socket

FOLDER = ROOT / "docs" / "schema"
WEBSOCKET = json.loads((FOLDER / "websocket.json").read_text())
OPENAPI = json.loads((FOLDER / "openapi.json").read_text())


def validate(value, schema, parts):
    """Stricter than the published schema, which lets later versions add fields."""

    def closed(part):
        return part | {"additionalProperties": False} if "required" in part else part

    strict = json.loads(json.dumps(schema | parts), object_hook=closed)
    Draft202012Validator(strict).validate(value)


def validate_message(message, name):
    validate(message, {"$ref": f"#/$defs/{name}"}, {"$defs": WEBSOCKET["$defs"]})


def types_of(side):
    return WEBSOCKET["$defs"][f"{side}.message"]["discriminator"]["mapping"].keys()


def test_the_files_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make_schemas.py", tmp_path], check=True)
    made = {file.name: file.read_text() for file in tmp_path.iterdir()}
    stale = [name for name, text in made.items() if text != (FOLDER / name).read_text()]
    assert (len(made), stale) == (2, []), "run scripts/schemas"
    Draft202012Validator.check_schema(WEBSOCKET)


@pytest.mark.parametrize(
    "message", [{"t": "play", "room": "r", "seq": 0, "move": "1a"}, {"t": "join"}, {"t": "pong"}]
)
def test_the_schema_refuses_what_the_server_refuses(message):
    with pytest.raises(ValidationError):
        Draft202012Validator(WEBSOCKET).validate(message)


async def test_real_messages_of_every_type_validate(server):
    sent = []

    async def ask(socket, t, **fields):
        sent.append({"t": t, **fields})
        return await socket.ask(t, **fields)

    async with (
        greeted_socket(server.url, presence=True) as player,
        greeted_socket(server.url, codec="msgpack") as other,
    ):
        lobby = (await ask(player, "create", mode="race", seats=3, time_limit=60))["room"]
        await ask(other, "join", room=lobby)
        await ask(player, "ready", room=lobby)
        await ask(player, "react", room=lobby, reaction="luck")
        await ask(player, "remove", room=lobby, player=other.id)
        await ask(player, "rematch", room=lobby)
        await player.next("presence")
        await ask(player, "match", deal="daily")
        await ask(player, "unmatch")
        daily = await ask(player, "create", mode="solo", deal="daily")
        room = daily["room"]
        await ask(other, "watch", room=room)
        await ask(player, "play", room=room, seq=1, move="undo")
        await ask(player, "hint", room=room)
        await ask(player, "play", room=room, seq=1, move=winning_line(daily["deal"])[0])
        await other.next("progress")
        await ask(player, "ping")
        sent += [{"t": "hello", "token": player.token}, {"t": "leave", "room": room}]
    seen = player.seen + other.seen
    assert {message["t"] for message in sent} == types_of("client")
    assert {message["t"] for message in seen} == types_of("server")
    for message in sent:
        validate_message(message, "client.message")
    validate_message(seen, "server.frame")


async def test_real_answers_of_every_route_validate(server):
    async with greeted_socket(server.url) as player:
        daily = await player.ask("create", mode="solo", deal="daily")
        await player.play(daily["room"], winning_line(daily["deal"]))
        await player.ask("create", mode="race", listed=True)
        await player.ask("create", mode="solo")
    values = {"room": daily["room"], "day": daily["day"], "player": player.id, "seat": 0}
    bodies = {
        "rename_me": {"json": {"name": "Ada"}},
        "import_solution": {"content": winning_line(1)[0], "params": {"deal": 1}},
    }
    routes = [
        (method, path, operation)
        for path, operations in OPENAPI["paths"].items()
        for method, operation in operations.items()
    ]
    components = {"components": {"schemas": OPENAPI["components"]["schemas"]}}
    headers = {"Authorization": f"Bearer {player.token}"}
    async with httpx.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http:
        for method, path, operation in sorted(routes, key=lambda route: route[0] == "delete"):
            name = operation["operationId"]
            response = await http.request(method, path.format(**values), **bodies.get(name, {}))
            assert response.is_success, (name, response.text)
            content = operation["responses"][str(response.status_code)].get("content", {})
            media_type = response.headers.get("Content-Type", "").partition(";")[0]
            assert list(content) == ([media_type] if response.content else [])
            if media_type == "application/json":
                validate(response.json(), content[media_type]["schema"], components)
            if name == "offer_transfer":
                bodies["take_transfer"] = {"json": {"code": response.json()["code"]}}
        failure = OPENAPI["components"]["responses"]["Failure"]["content"]["application/json"]
        validate((await http.get("/api/me")).json(), failure["schema"], components)
