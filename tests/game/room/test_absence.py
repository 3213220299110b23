"""Nobody who is here waits over a minute for someone who is not, and no move is lost."""

import msgpack
import msgspec

from cellrace_protocol.shapes import Player
from cellrace_store.schema import commands, event_commands
from cellrace_store.schema.effects import Listing, Send
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.results import Raced
from cellrace_store.schema.room_log import Rules, decode_log, encode_record
from tests.game.table import GATEWAY, Table, person
from tests.support.lines import winning_line

PAIR = Rules(2, 900, listed=True)
GROUP = Rules(4, 900, start="host")


def stay(table, players, seconds):
    """Let time pass with only these players connected."""
    for _ in range(seconds):
        table.report(players)
        table.wait(1000)
    return table


def quick_match():
    return Table(QuickMatch(["a", "b"]), players="ab", rules=PAIR)


def match_with_a_leaver():
    table = stay(stay(quick_match().start(""), "ab", 1), "a", 100)
    table.play("a", ["6a", "6b", "resign"])
    return table


def of_seats(table, field):
    return [getattr(seat, field) for seat in table.state().seats]


def test_a_race_is_decided_without_a_leaver_whose_late_win_changes_no_place():
    table = match_with_a_leaver()
    assert of_seats(table, "away_until") == [None, table.now + 60_000]
    assert not stay(table, "a", 59).state().is_decided
    assert of_seats(stay(table, "a", 1), "place") == [1, 2]
    assert table.effects(Listing)[-1].ended

    table.join("b").play("b", winning_line(1))
    late = table.state().seats[1]
    assert (late.tally.status, late.counted.status, late.place) == ("won", "playing", 2)
    assert table.changes.results == [Raced("0-room", table.now, {"a": 1, "b": 2})]


def test_a_player_who_reconnects_in_time_plays_on_and_can_win():
    table = stay(stay(match_with_a_leaver(), "a", 59), "ab", 100)
    assert of_seats(table, "away_until") == [None, None]
    table.play("b", winning_line(1))
    assert (of_seats(table, "place"), of_seats(table, "counted")) == ([2, 1], [None, None])


def test_a_player_who_moves_without_following_the_room_is_not_given_up():
    table = match_with_a_leaver()
    for move in winning_line(1)[:4]:
        stay(table, "a", 50).play("b", [move])
    assert not table.state().is_decided


def test_a_race_that_everyone_is_cut_off_from_is_not_decided():
    assert not stay(Table().start(), "", 200).state().is_decided


def test_a_takeover_keeps_the_clock_that_is_running():
    table = stay(match_with_a_leaver(), "a", 30)
    table.room = table.reloaded()
    assert not stay(table, "a", 29).state().is_decided
    assert stay(table, "a", 1).state().is_decided


def test_a_rematch_after_a_leaver_is_open_to_a_friend_at_once():
    table = stay(match_with_a_leaver(), "a", 60).rematch("a")
    assert (table.state().awaited, table.state().host, table.state().rated) == ([], 0, False)
    assert table.count_down("f").state().phase == "countdown"


def test_a_quick_match_gives_the_slower_of_its_pair_five_seconds():
    table = stay(quick_match(), "ab", 10)
    assert table.send(commands.Ready, "a").ready_by == table.now + 5000
    assert stay(table, "ab", 4).seated() == "ab"
    assert stay(table, "ab", 1).seated() == ""


def test_a_rematch_waits_for_a_loser_who_plays_on_only_while_they_are_connected():
    table = stay(Table().start(), "ab", 1)
    table.play("a", winning_line(1))
    table.send(commands.Rematch, person("a"), "0-next", 1)
    rematch = table.made
    assert of_seats(table, "rematch_until") == [None, table.now + 300_000]
    left_at = stay(table, "b", 100).now
    [keep] = stay(table, "", 5).effects(Send)[-1].commands
    table.room = rematch
    table.send(commands.KeepSeat, keep.player, keep.until)
    assert (keep.room, table.state().awaited_until) == ("0-next", left_at + 60_000)


def ended_group_race():
    table = Table(rules=GROUP).start("bcd")
    for name in "abcd":
        table.play(name, ["resign"])
    return table


def test_the_host_of_a_series_stays_its_host_whoever_asks_for_the_rematch():
    table = ended_group_race().rematch("b").count_down("c")
    assert (table.state().host, table.state().host_until) == (None, table.now + 60_000)
    assert table.send(commands.StartRace, "b").code == "not_host"
    assert (table.join("a").seated(), table.state().host) == ("bca", 2)


def test_anyone_may_start_after_a_minute_without_the_host_who_gets_the_role_back_on_coming():
    table = stay(ended_group_race().rematch("b").count_down("c"), "bc", 60)
    assert (table.state().host, table.state().anyone_starts) == (0, True)
    assert (table.join("a").state().host, table.state().anyone_starts) == (2, False)
    assert stay(table, "bc", 60).send(commands.StartRace, "c").phase == "countdown"


def test_the_role_of_a_host_who_leaves_passes_to_someone_who_is_here():
    table = stay(Table().join("bc"), "c", 5)
    table.send(commands.Leave, "a", GATEWAY)
    assert (table.seated(), table.state().host) == ("bc", 1)


def test_a_series_keeps_a_winner_who_sits_a_round_out():
    table = Table(rules=GROUP).start("bcd")
    table.play("d", winning_line(1))
    for name in "abc":
        table.play(name, ["resign"])
    table.rematch("a").count_down("bc").send(commands.StartRace, "a")
    table.wait(3000)
    for name in "abc":
        table.play(name, ["resign"])
    table.room = table.rematch("a").reloaded()
    winner = table.state().series[-1]
    assert (winner.player, winner.wins, winner.places) == (Player("d", "d"), 1, [1, None])


def as_stored_in_format_2(table):
    """Reload the room from a record that ends where that format's did."""
    fields = msgpack.unpackb(encode_record(table.room.record), strict_map_key=False)[:20]
    fields[10] = [seat[:15] for seat in fields[10]]
    table.room.record = decode_log(msgpack.packb(fields))
    table.room = table.reloaded()
    return table


def test_a_race_of_format_2_that_waited_for_a_leaver_is_decided():
    table = as_stored_in_format_2(match_with_a_leaver())
    assert of_seats(stay(table, "a", 60), "place") == [1, 2]


def test_a_rematch_of_format_2_that_waited_for_good_is_opened():
    table = stay(match_with_a_leaver(), "a", 1).rematch("a")
    table.room.record.awaited = []
    assert as_stored_in_format_2(table).join("f").seated() == "af"


def test_a_hosts_command_of_format_2_is_read_as_it_was_written():
    stored = msgpack.packb(["Expel", "0-e-event", None, "host", "target"])
    command = msgspec.msgpack.decode(stored, type=commands.Command)
    assert command == event_commands.Expel("0-e-event", None, "host", "target", is_admin=False)
