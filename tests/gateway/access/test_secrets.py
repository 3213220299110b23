"""No message or route carries a board, move or deal number that the rules hide."""

import itertools
import json
import re

import pytest

from cellrace_gateway.access.room_message import room_message
from cellrace_gateway.access.visibility import Viewer, sight_of
from cellrace_protocol.shapes import Board, Player, Tally
from cellrace_store.schema.purposes import Race
from cellrace_store.schema.room_log import Position, RoomRecord, Rules, SeatRecord
from cellrace_store.schema.snapshots import snapshot_of
from tests.support.lines import winning_line

TODAY, DEAL = "2030-01-02", 777_777
NAMES = ("racer", "rival")


def snapshot(phase, source, spectators, own_status):
    def position(status):
        tally = Tally("won" if phase == "ended" else status, 0, 0, 0, 0, 0)
        return Position(tally, Board([["6S"]], [], {})) if phase in ("playing", "ended") else None

    day = TODAY if source == "daily" else None
    rules = Rules(2, 900, False, spectators, True)
    record = RoomRecord(Race(), "freecell", source, DEAL, day, rules, 0, 1, phase, 0)
    record.seats = [SeatRecord(name, ready=True, commands=["6a"], times=[1]) for name in NAMES]
    players = [Player(name, name) for name in NAMES]
    positions = [position(own_status), position("playing")]
    return snapshot_of("0-r", record, players, positions, 0, full=True)


@pytest.mark.parametrize("who", ["racer", "finisher", "spectator", "spoilable", "anonymous"])
@pytest.mark.parametrize("phase", ["lobby", "countdown", "playing", "ended"])
def test_each_kind_of_viewer_sees_what_the_rules_allow(who, phase):
    for source, spectators, is_todays in itertools.product(
        ["drawn", "chosen", "daily"], ["boards", "progress"], [False, True]
    ):
        if source == "daily" and not is_todays:
            continue
        secrets = {} if who == "spectator" else {TODAY: DEAL if is_todays else 5}
        player = {"finisher": "racer", "anonymous": None}.get(who, who)
        room = snapshot(phase, source, spectators, "won" if who == "finisher" else "playing")
        shown = room_message(room, sight_of(room, Viewer(player, TODAY, secrets)))

        started = phase in ("playing", "ended")
        is_guarded = is_todays and who != "spectator" and not (started and player == "racer")
        if is_guarded or not started:
            boards = []
        elif phase == "ended" or who == "finisher":
            boards = [0, 1]
        elif who == "racer":
            boards = [0]
        else:
            boards = [0, 1] if spectators == "boards" else []
        case = (source, spectators, is_todays)
        assert [i for i, seat in enumerate(shown.seats) if seat.board] == boards, case
        assert [i for i, seat in enumerate(shown.seats) if seat.commands] == boards, case
        assert bool(shown.deal) == (not is_guarded and (started or source == "chosen")), case


def test_a_viewer_settled_yesterday_does_not_see_todays_game():
    room = snapshot("playing", "daily", "boards", "playing")
    assert sight_of(room, Viewer("spectator", "2030-01-01", {})).hidden == "daily"


def assert_spoils_nothing(received, deal):
    text = json.dumps(received)
    assert not re.search(r'"[2-9ATJQK][CDHS]"|"move"|"commands": \[|"line"', text), text
    assert f'"deal": {deal}' not in text


async def test_todays_deal_stays_hidden_until_the_viewers_attempt_has_ended(
    race, connect, http, site
):
    dealt, first, second = await race(deal="daily", listed=True)
    room, deal, day = dealt["room"], site.todays_deal, dealt["day"]
    assert_spoils_nothing([each for each in first.seen if each.get("phase") != "playing"], deal)
    anonymous, unused, running = await connect(anonymous=True), await connect(), await connect()
    elsewhere = await connect(token=running.token)
    await elsewhere.ask("create", mode="solo", deal="daily")
    viewers = (anonymous, unused, running)
    for viewer in viewers:
        assert (await viewer.ask("watch", room=room))["hidden"] == "daily"
    await first.play(room, winning_line(deal))
    await second.play(room, ["resign"])
    by_number = await first.ask("create", mode="solo", deal=deal, variant="bakers")

    for viewer in viewers:
        await viewer.next("room", phase="ended")
        await viewer.ask("watch", room=by_number["room"])
        assert_spoils_nothing(viewer.seen, deal)
        open_routes = [
            "/daily",
            f"/daily/{day}/leaderboard",
            f"/daily/{day}/live",
            "/days",
            "/rooms",
        ]
        for path in [*open_routes, f"/rooms/{room}", f"/rooms/{by_number['room']}"]:
            assert_spoils_nothing(
                (await http(f"GET /api{path}", viewer)).raise_for_status().json(), deal
            )
        for path in ("par", "seats/0/review"):
            assert (await http(f"GET /api/rooms/{room}/{path}", viewer)).status_code == 403
    for viewer in (unused, running):
        for wish in ({"deal": deal}, {"position": {"room": room, "seq": 0}}):
            assert (await viewer.ask("create", mode="solo", **wish))["code"] == "daily_deal"


async def test_revealing_the_boards_costs_the_ranked_attempt(connect, site):
    player, spectator = await connect(), await connect()
    room = (await player.ask("create", mode="solo", deal="daily"))["room"]
    anonymous = await connect(anonymous=True)
    assert (await anonymous.ask("watch", room=room, reveal=True))["code"] == "unauthorized"
    assert (await spectator.ask("watch", room=room, reveal=True))["deal"] == site.todays_deal
    own = await spectator.ask("create", mode="solo", deal="daily")
    assert own["seats"][0]["ranked"] is False
    refusal = await player.ask("watch", room=own["room"], reveal=True)
    assert refusal["code"] == "attempt_running"


async def test_a_running_race_shows_a_racer_nothing_of_the_rival(race, connect, http):
    dealt, racer, rival = await race(spectators="progress")
    room = dealt["room"]
    spectator = await connect()
    await spectator.ask("watch", room=room)
    await rival.play(room, [*winning_line(dealt["deal"])[:2], "resign"])
    await spectator.next("progress", v=dealt["v"] + 3)
    await racer.next("progress", v=dealt["v"] + 3)
    assert_spoils_nothing(spectator.seen, None)
    assert_spoils_nothing((await http(f"GET /api/rooms/{room}", racer)).json()["seats"][1], None)
    assert (await racer.ask("hint", room=room))["code"] == "hints_off"
    for viewer in (racer, spectator):
        for path in ("par", "seats/1/review"):
            assert (await http(f"GET /api/rooms/{room}/{path}", viewer)).status_code == 409
