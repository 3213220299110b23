"""Each of the harness's checks passes a true story, and fails one with a single fact changed."""

import httpx
import msgspec
import pytest

from cellrace_engine import replay
from cellrace_protocol.bodies.daily import Attempt, Entry, Leaderboard
from cellrace_protocol.bodies.games import Games, GameSummary
from cellrace_protocol.bodies.players import Me, Profile
from cellrace_protocol.bodies.ratings import Ladder, RatingChange, Rung
from cellrace_protocol.messages import Progress
from cellrace_protocol.shapes import Player
from cellrace_store.clock import day_close, day_start
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord
from loadtests.faults import long
from loadtests.faults.ledger import Ledger, Told
from loadtests.faults.plan import Plan
from loadtests.faults.report import Report, Trial
from loadtests.faults.result_checks import Results
from loadtests.faults.room_checks import check_room, overdue, tally_of

DAY = "2030-01-01"
START = day_start(DAY)
COMMANDS = ["6a", "undo", "6a", "resign"]
TALLY = tally_of(replay(1, "freecell", COMMANDS))
PLAYER = Player("player", "Name")


def record_of(commands, phase="ended", time_limit=900, **fields):
    seat = SeatRecord(PLAYER.id, ranked=True, commands=commands, times=list(range(len(commands))))
    head = (QuickMatch([PLAYER.id]), "freecell", "daily", 1, DAY, Rules(2, time_limit), START)
    return RoomRecord(*head, phase=phase, starts_at=START, seats=[seat], **fields)


@pytest.mark.parametrize(
    ("stored", "more", "violations"),
    [
        (COMMANDS, {}, set()),
        (COMMANDS[:-1], {}, {"lost"}),
        (["6a", "undo", "6a", "undo", "6a", "resign"], {}, {"lost", "doubled"}),
        (COMMANDS, {"moves": {(0, 1, "6b")}}, {"lost"}),
        (COMMANDS, {"positions": {(0, 3, TALLY, None)}}, {"untrue"}),
        (COMMANDS, {"positions": {(0, 4, TALLY, hash("another board"))}}, {"untrue"}),
        (COMMANDS, {"tallies": {(0, msgspec.structs.replace(TALLY, home=9))}}, {"untrue"}),
        (COMMANDS, {"seats": {(0, PLAYER.id, False, None)}}, {"untrue"}),
    ],
)
def test_a_log_must_agree_with_what_was_told(stored, more, violations):
    told = Told({(0, seq, command) for seq, command in enumerate(COMMANDS, 1)}, **more)
    assert {kind for kind, _ in check_room(record_of(stored), told)} == violations


@pytest.mark.parametrize(
    ("record", "due", "name"),
    [
        (record_of([], "countdown"), START, "countdown"),
        (record_of([], "playing"), START + 900_000, "time limit"),
        (record_of([], "playing", time_limit=None), day_close(DAY), "close of day"),
    ],
)
def test_a_deadline_is_overdue_from_its_moment(record, due, name):
    assert (overdue(record, due - 1), overdue(record, due)) == (None, name)


def test_a_follower_must_get_each_version_once():
    ledger = Ledger()
    listen = ledger.listener()
    for v in 0, 1, 1, 2, 4:
        listen(Progress("room", v, 0, TALLY))
    assert ledger.violations == {"order": 2}


ENTRY = Entry(1, PLAYER, TALLY, "room", 0)
GAME = GameSummary("room", 0, "race", "freecell", DAY, True, START, tally=TALLY)
CHANGE = RatingChange(PLAYER.id, "room", START, 1500, 1500)


@pytest.mark.parametrize(
    ("changed", "violation"),
    [
        ({}, None),
        ({"entries": []}, "leaderboard"),
        ({"entries": [ENTRY, ENTRY]}, "leaderboard"),
        ({"streak": 1}, "streak"),
        ({"history": [CHANGE, CHANGE]}, "rating"),
        ({"rating": 1400}, "rating"),
        ({"races": 2}, "rating"),
        ({"played": 2}, "games"),
        ({"games": []}, "games"),
        ({"games": [GAME, GAME]}, "games"),
        ({"records": {"second": record_of([], "playing")}}, "attempt"),
    ],
)
async def test_a_result_must_count_once(changed, violation):
    changed = dict(changed)
    records = {"room": record_of(COMMANDS), **changed.pop("records", {})}
    board = Leaderboard(DAY, 1, changed.pop("entries", [ENTRY]))
    games = Games(1, changed.pop("games", [GAME]))
    ladder = Ladder(1, [], Rung(1, PLAYER, 1500, changed.pop("races", 1)))
    profile = msgspec.structs.replace(Profile(PLAYER, 1, 0, 0, 0, 1500, [CHANGE]), **changed)
    me = Me(profile, Attempt(DAY, "ended"), [], [], {DAY: False})

    def answer(request):
        bodies = {"/api/me": me, "/api/me/games": games, "/api/ladder": ladder}
        body = bodies.get(request.url.path, board)
        return httpx.Response(200, content=msgspec.json.encode(body))

    transport = httpx.MockTransport(answer)
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
        found = [kind async for kind, _ in Results(records).check(http, {PLAYER.id: "token"})]
    assert found == ([violation] if violation else [])


def test_a_long_run_shares_out_every_fault():
    assert sum(long.share_out(2000, list(long.DEPLOYMENTS)).values()) == 2000


@pytest.mark.parametrize(
    ("violations", "status", "lines"),
    [
        ({}, 0, ["| fail-over | 2 |", "commands acknowledged: 14", "longest resume: 3.50 s; 2"]),
        ({"lost": 1}, 1, ["violations: {'lost': 1}", "second: 1 of 1 faults", "FAILED"]),
        (None, 1, ["commands acknowledged: 7", "second: BROKE OFF"]),
    ],
)
def test_a_long_run_fails_with_any_of_its_deployments(tmp_path, capsys, violations, status, lines):
    plan = Plan(1, 1, 0, 0, 1, 0.1, ["fail-over"], "sqlite", 20, 3, 30, cluster=True)
    trial = Trial("fail-over", 0, 4, 1, 0, 0, 3.5)
    for name, found in ("first", {}), ("second", violations):
        if found is not None:
            report = Report(plan, 9, [trial], {"commands acknowledged": 7}, found)
            (tmp_path / name).mkdir()
            (tmp_path / name / "report.json").write_bytes(msgspec.json.encode(report))
    assert long.conclude(tmp_path, {"first": 0, "second": status}, 9) == status
    printed = capsys.readouterr().out
    assert [line for line in lines if line not in printed] == []
