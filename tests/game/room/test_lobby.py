"""A lobby with people who are away, late, in two tabs, removed or deleted."""

import pytest

from cellrace_protocol.shapes import Player, deleted
from cellrace_store.schema import commands
from cellrace_store.schema.effects import Claim, Draw
from cellrace_store.schema.room_log import Rules
from tests.game.table import GATEWAY, Table, person

HOSTED = Rules(4, 900, start="host")


def test_a_countdown_waits_for_a_ready_player_who_is_not_connected():
    table = Table().join("b")
    table.send(commands.Ready, "a")
    table.report("b")
    table.send(commands.Ready, "b")
    assert table.state().phase == "lobby"
    table.report("a", gateway="another")
    assert table.state().phase == "countdown"


def test_a_player_whose_gateway_has_fallen_silent_is_not_connected():
    table = Table().join("b")
    table.send(commands.Ready, "a")
    table.wait(11_000)
    table.send(commands.Ready, "b")
    assert table.state().phase == "lobby"


def test_a_daily_countdown_whose_player_has_gone_claims_no_attempt():
    table = Table(source="daily").count_down("b")
    table.report("b")
    table.wait(3000)
    assert (table.state().phase, table.effects(Claim)) == ("lobby", [])
    table.report("ab")
    table.wait(3000)
    assert len(table.effects(Claim)) == 1


def test_ready_can_be_taken_back_until_the_cards_are_dealt():
    table = Table().count_down("b")
    answer = table.send(commands.Ready, "a", False)
    assert (answer.phase, answer.starts_at, answer.seats[0].ready) == ("lobby", None, False)
    table.start("")
    assert table.send(commands.Ready, "a", False).code == "already_started"
    assert table.send(commands.Ready, "a").phase == "playing"


def test_the_host_starts_without_those_who_are_not_ready_or_not_there():
    table = Table(rules=HOSTED).join("bcd")
    assert table.send(commands.StartRace, "a").code == "not_ready"
    for name in "bd":
        table.send(commands.Ready, name)
    assert table.send(commands.StartRace, "b").code == "not_host"
    table.report("abc")
    assert table.send(commands.StartRace, "a").phase == "countdown"
    assert table.seated() == "ab"


def test_a_hosted_race_starts_by_itself_only_when_it_is_full_and_ready():
    table = Table(rules=HOSTED).count_down("bc")
    assert table.state().phase == "lobby"
    assert table.count_down("d").state().phase == "countdown"


def test_a_guest_loses_the_seat_after_a_minute_away_and_the_host_after_ten():
    table = Table().join("bc")
    for _ in range(2):
        table.wait(35_000)
        table.report("c")
    assert (table.seated(), table.state().host) == ("ac", 0)
    for _ in range(16):
        table.wait(35_000)
        table.report("c")
    assert (table.seated(), table.state().host) == ("c", 0)
    table.wait(600_000)
    assert (table.seated(), table.room.deadline) == ("", None)


def test_leaving_in_one_tab_keeps_the_seat_that_another_gateway_shows():
    table = Table().join("b")
    table.report("b", gateway="another")
    table.send(commands.Leave, "b", GATEWAY)
    assert table.seated() == "ab"
    table.report("a")
    table.send(commands.Leave, "b", "another")
    assert table.seated() == "a"


def test_a_race_draws_one_deal_for_all_and_waits_for_it():
    table = Table(source="drawn").start("bc")
    assert [effect.players for effect in table.effects(Draw)] == [["a", "b", "c"]]
    assert table.state().phase == "countdown"
    table.now += 2000
    table.send(commands.Drawn, "e", 617)
    table.wait(0)
    state = table.state()
    assert (state.phase, state.deal, state.starts_at) == ("playing", 617, table.now)


@pytest.mark.parametrize("phase", ["lobby", "countdown"])
def test_no_race_starts_against_a_deleted_player(phase):
    table = Table().join("b") if phase == "lobby" else Table().count_down("b")
    table.send(commands.Refresh, deleted("b"))
    table.wait(3000)
    assert (table.state().phase, table.seated()) == ("lobby", "a")


def test_a_deleted_players_game_is_resigned_and_a_renamed_ones_goes_on():
    table = Table().start("bc")
    table.send(commands.Refresh, deleted("b"))
    table.send(commands.Refresh, Player("c", "Cleo"))
    assert [(s.player.name, s.tally.status, s.ending) for s in table.state().seats[1:]] == [
        ("deleted player", "resigned", "player_gone"),
        ("Cleo", "playing", None),
    ]


def ended_race(rules):
    table = Table(rules=rules).start("bc")
    for name in "abc":
        table.play(name, ["resign"])
    return table


def test_a_rematch_keeps_the_last_rounds_seats_for_a_while():
    table = ended_race(Rules(3, 900)).rematch("a").count_down("b")
    assert (table.state().phase, table.state().awaited) == ("lobby", [Player("c", "c")])
    assert table.send(commands.Join, person("stranger")).code == "room_full"
    table.wait(55_000)
    table.report("ab")
    table.wait(5000)
    assert (table.state().phase, table.state().awaited) == ("countdown", [])


def test_a_rematch_starts_at_once_when_the_awaited_player_declines():
    table = ended_race(Rules(3, 900)).rematch("a").count_down("b")
    table.send(commands.Leave, "c", GATEWAY)
    assert table.state().phase == "countdown"


def test_a_rematch_whose_lobby_has_expired_is_made_anew_once():
    table = ended_race(Rules(3, 900))
    assert table.send(commands.Rematch, person("a"), "0-first", None).room == "0-first"
    for name in "ab":
        answer = table.send(commands.Rematch, person(name), f"0-{name}", None, expired="0-first")
        assert answer.room == "0-a"
