"""The checks of an event pass a true story, and fail one with a single fact changed."""

import pytest
from msgspec.structs import replace

from cellrace_engine import replay
from cellrace_protocol.bodies.events import RoundGame, StandingsEntry
from cellrace_protocol.shapes import Player
from cellrace_store.schema import event_log as log
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord
from loadtests.faults.event_checks import EventStory
from loadtests.faults.ledger import EventTold
from loadtests.faults.room_checks import tally_of

START, END = 20_000, 80_000
# Each player's commands, rank and points. Two tie, and so share the 2 and the 1.
GAMES = {
    "ann": (["6a", "6b", "resign"], 1, 3),
    "bob": (["resign"], 2, 1.5),
    "cy": (["resign"], 2, 1.5),
}


def room_of(player, ends_at=END):
    commands = GAMES[player][0]
    seat = SeatRecord(player, commands=commands, times=[500] * len(commands))
    head = (EventGame("event", 1, ends_at=ends_at), "freecell", "chosen", 1, None, Rules(), 0)
    return RoomRecord(*head, phase="ended", starts_at=START, seats=[seat])


ROOMS = {f"{player}'s": room_of(player) for player in GAMES}
ENTRIES = [log.Founded(0, "ann", log.Terms("Title", "live", "chosen", [1], time_limit=60))]
ENTRIES += [log.Began(0), log.Planned(1, START), log.Started()]
SHOWN = []
for player, (commands, rank, points) in GAMES.items():
    tally = tally_of(replay(1, "freecell", commands))
    ENTRIES += [log.Entered(player, False), log.Dealt(player, 1, f"{player}'s", START)]
    ENTRIES += [log.Finished(player, 1, tally, 500)]
    games = [RoundGame(f"{player}'s", tally, 0.5, points, 0)]
    SHOWN += [StandingsEntry(rank, Player(player, "Name"), points, 0, "human", 0, games)]


@pytest.mark.parametrize(
    ("changed", "violation"),
    [
        ({}, None),
        ({"outages": [(START - 5000, START - 1)]}, None),
        ({"outages": [(START - 1, START + 1)]}, "short round"),
        ({"rooms": ROOMS | {"ann's": room_of("ann", END - 1)}}, "short round"),
        ({"rooms": ROOMS | {"another": room_of("ann")}}, "second game"),
        ({"told": EventTold(entered={"dee"})}, "entry"),
        ({"told": EventTold(withdrawn={"ann"})}, "entry"),
        ({"entries": ENTRIES[:-1]}, "result"),
        ({"entries": [*ENTRIES[:-1], replace(ENTRIES[-1], time=499)]}, "result"),
        ({"entries": ENTRIES + ENTRIES[-1:]}, "doubled"),
        ({"shown": SHOWN[:-1]}, "standings"),
        ({"shown": SHOWN[::-1]}, "standings"),
        ({"shown": [*SHOWN[:-1], replace(SHOWN[-1], rank=3)]}, "standings"),
        ({"shown": [replace(SHOWN[0], points=6), *SHOWN[1:]]}, "standings"),
    ],
)
def test_an_event_must_follow_from_its_games(changed, violation):
    story = EventStory(changed.get("entries", ENTRIES), changed.get("rooms", ROOMS))
    found = [
        *story.check(changed.get("told", EventTold(set(GAMES))), changed.get("outages", [])),
        *story.check_standings(changed.get("shown", SHOWN)),
    ]
    assert {kind for kind, _ in found} == ({violation} if violation else set())
