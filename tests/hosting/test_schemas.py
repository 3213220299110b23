"""docs/schema/ is what the code makes, and describes what a real server says."""

import json
import subprocess
import sys
import time

import httpx
import pytest
from jsonschema import Draft202012Validator, ValidationError

from loadtests.support.processes import CELLRACE
from tests.hosting.tools import ROOT
from tests.support.lines import winning_line
from tests.support.sockets import call, greeted_socket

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


async def open_event(server, player):
    terms = {
        "title": "t",
        "pace": "open",
        "deals": [1],
        "ends_at": time.time_ns() // 10**6 + 600_000,
    }
    event = (await call(server.url, "POST", "/api/events", player.token, json=terms)).json()[
        "event"
    ]
    await call(server.url, "POST", f"/api/events/{event}/entry", player.token)
    return event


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
        await ask(player, "start", room=lobby)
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
        watched = await ask(other, "create", mode="solo", deal=617)
        await ask(player, "watch", room=watched["room"], analysis=True)
        await player.next("analysis")
        event = await open_event(server, player)
        await ask(player, "follow", event=event)
        await ask(player, "next", event=event)
        await player.next("standings", dealt=1)
        duel = (await call(server.url, "POST", "/api/duels", player.token)).json()["duel"]
        await ask(player, "duel", duel=duel)
        await ask(player, "track", path="/api/daily")
        await call(server.url, "PATCH", "/api/me", player.token, json={"name": "Ada"})
        await player.next("renamed")
        await ask(player, "ping")
        sent += [{"t": "unfollow", "event": event}, {"t": "untrack", "path": "/api/daily"}]
        sent += [{"t": "hello", "token": player.token}, {"t": "leave", "room": room}]
    seen = player.seen + other.seen
    assert {message["t"] for message in sent} == types_of("client")
    assert {message["t"] for message in seen} == types_of("server")
    for message in sent:
        validate_message(message, "client.message")
    validate_message(seen, "server.frame")


class Caller:
    """Calls routes by their operation's name, and validates each answer."""

    def __init__(self, http, **values):
        self.http, self.values, self.called = http, values, set()
        self.components = {"components": {"schemas": OPENAPI["components"]["schemas"]}}
        self.routes = {
            operation["operationId"]: (method, path, operation)
            for path, operations in OPENAPI["paths"].items()
            for method, operation in operations.items()
        }

    async def __call__(self, name, json=None, **options):
        method, path, operation = self.routes[name]
        response = await self.http.request(method, path.format(**self.values), json=json, **options)
        assert response.is_success, (name, response.text)
        self.called.add(name)
        content = operation["responses"][str(response.status_code)].get("content", {})
        media_type = response.headers.get("Content-Type", "").partition(";")[0]
        assert list(content) == ([media_type] if response.content else []), name
        if media_type == "application/json":
            validate(response.json(), content[media_type]["schema"], self.components)
            return response.json()
        return None


async def test_real_answers_of_every_route_validate(server):
    async with greeted_socket(server.url) as player:
        daily = await player.ask("create", mode="solo", deal="daily")
        await player.play(daily["room"], winning_line(daily["deal"]))
        await player.ask("create", mode="race", listed=True)
        await player.ask("create", mode="solo")
        played = await open_event(server, player)
        await player.ask("next", event=played)
    subprocess.run([*CELLRACE, "admin", "grant", player.id, "--data", server.data], check=True)
    headers = {"Authorization": f"Bearer {player.token}", "Origin": server.url}
    async with httpx.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http:
        route = Caller(
            http, room=daily["room"], day=daily["day"], seat=0, round=1, device="0", deal=617
        )
        other = await route("create_player")
        as_other = {"Authorization": f"Bearer {other['token']}"}
        route.values["player"] = other["id"]
        await route("rename_me", {"name": "Ada"})
        await route("import_solution", content=winning_line(617)[0], params={"deal": 617})
        await route("draw_qr_code", {"link": f"{server.url}/daily"})
        await route("take_transfer", await route("offer_transfer"))
        code = await route("offer_recovery")
        for name in ("check_code", "recover"):
            await route(name, code)
        for name in ("set_cookie", "read_cookie", "clear_cookie", "sign_out"):
            await route(name)
        await route("report", {"player": other["id"]})
        await route("take_action", {"action": "unlock", "player": other["id"]})
        await route("find_players", params={"q": "Ada"})

        route.values["duel"] = (await route("create_duel", {"rival": other["id"]}))["duel"]
        for name in ("get_duel_news", "decline_duel", "mark_duel_read", "block_player"):
            await route(name)
        for name in ("list_blocks", "unblock_player"):
            await route(name)

        club = await route("create_club", {"name": "Office"})
        route.values |= club
        await route("join_club", club, headers=as_other)
        await route("rename_club", {"name": "Floor"})
        await route("set_weekly", {"title": "t", "weekday": 5, "time": "18:00", "zone": "UTC"})
        for name in ("name_admin", "dismiss_admin", "stop_weekly", "remove_member"):
            await route(name)
        route.values |= await route("renew_invite")

        terms = {"title": "t", "pace": "live", "deals": [1], "pause": 3}
        route.values["event"] = (await route("create_event", terms))["event"]
        await route("cancel_event")
        route.values["event"] = (await route("create_event", terms))["event"]
        await route("edit_event", {"title": "u"})
        await route("enter_event", headers=as_other)
        for name in (
            "remove_entrant",
            "withdraw_from_event",
            "start_event",
            "end_event",
            "end_round",
        ):
            await route(name)

        route.values |= {"event": played, "player": player.id}
        for name, (method, _, _) in route.routes.items():
            if method == "get" and name not in route.called:
                await route(name)
        await route("delete_me")
        assert route.called == route.routes.keys()
        failure = OPENAPI["components"]["responses"]["Failure"]["content"]["application/json"]
        validate((await http.get("/api/me")).json(), failure["schema"], route.components)
