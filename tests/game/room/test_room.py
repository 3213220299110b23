"""A room as a state machine."""

from hypothesis import given, settings
from hypothesis import strategies as st

from cellrace_protocol.limits import COMMANDS_IN_GAME
from cellrace_store.clock import DAY, day_close, day_of
from cellrace_store.schema import commands
from cellrace_store.schema.effects import Advise, Claim, Script
from cellrace_store.schema.purposes import QuickMatch, Solo
from cellrace_store.schema.room_log import Advice, Rules, is_kept
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Moved
from tests.game.table import GATEWAY, NOON, ORIGIN, ROOM, Table, person
from tests.support.lines import winning_line


def places(table):
    return [seat.place for seat in table.state().seats]


def test_winners_are_placed_in_order_and_equal_results_share_a_place():
    table = Table().start("bcde")
    line = winning_line(1)
    table.play("e", [line[0], "undo", *line])
    table.play("a", line)
    assert places(table) == [2, None, None, None, 1]
    table.play("b", ["6a", "6b", "resign"])
    table.play("c", ["resign"])
    table.play("d", ["6b", "6a", "resign"])
    assert places(table) == [2, 3, 5, 3, 1]


def test_a_win_sent_before_the_time_limit_counts_and_a_later_move_does_not():
    table = Table().start()
    *opening, last = winning_line(1)
    for name in "ab":
        table.play(name, opening)
    table.now = table.state().ends_at - 1
    assert table.play("a", [last]).tally.status == "won"
    table.now += 1
    assert table.play("b", [last]).code == "out_of_order"
    assert table.state().seats[1].commands[-1] == "resign"


def test_deadlines_that_fell_due_during_an_outage_all_fire():
    table = Table().count_down("b")
    table.room = table.reloaded()
    table.wait(DAY)
    assert (table.state().phase, table.room.deadline) == ("ended", None)


def test_the_countdown_starts_when_the_last_unready_player_leaves():
    table = Table()
    for name in "bc":
        table.send(commands.Join, person(name))
    for name in "ab":
        table.send(commands.Ready, name)
    table.send(commands.Leave, "c", GATEWAY)
    assert (table.state().phase, table.state().starts_at) == ("countdown", NOON + 3000)


def test_a_quick_match_that_does_not_start_frees_both_seats_for_good():
    table = Table(QuickMatch(["a", "b"]), players="ab")
    assert table.send(commands.Join, person("c")).code == "room_full"
    table.send(commands.Ready, "a")
    table.wait(30_000)
    assert table.state().seats == []
    assert table.send(commands.Join, person("a")).code == "room_full"


def test_a_daily_race_belongs_to_the_day_of_its_countdown_and_resigns_at_its_close():
    before_midnight = NOON + DAY // 2 - 1000
    table = Table(source="daily", now=before_midnight, rules=Rules(2, 86_400)).start()
    day = day_of(NOON)
    assert table.effects(Claim) == [Claim("0-room", day, {"a": True, "b": True})]
    assert (table.state().phase, table.state().seats[0].board) == ("countdown", None)
    table.send(commands.Claimed, "e", 1, {"a": ("ranked", ""), "b": ("unranked", "")})
    table.wait(day_close(day) - table.now)
    assert [seat.tally.status for seat in table.state().seats] == ["resigned", "playing"]
    assert is_kept(table.room.record)


def test_a_game_takes_ten_thousand_commands_and_then_only_resign():
    table = Table(Solo(), opening=["6a", "undo"] * (COMMANDS_IN_GAME // 2 - 1))
    assert table.play("a", ["6a", "undo"]).seq == COMMANDS_IN_GAME
    assert table.play("a", ["6a"]).code == "too_long"
    assert table.play("a", ["resign"]).tally.status == "resigned"


def test_a_bot_plays_its_script_on_time_also_after_a_takeover():
    table = Table(bot="swift").start("")
    assert len(table.effects(Script)) == 1
    table.send(commands.Scripted, "e", 1, [(1000, "6a"), (5000, "6b"), (999_000, "undo")])
    table.wait(1000)
    table.room = table.reloaded()
    table.wait(900_000)
    bot = table.state().seats[1]
    assert (bot.kind, bot.commands) == ("bot", ["6a", "6b", "resign"])
    assert bot.times == [1000, 5000, 900_000]


def test_hints_follow_one_stored_line_until_the_player_leaves_it():
    table = Table(Solo())
    assert table.send(commands.AskHint, "a") is None
    assert (
        table.send(commands.Advised, "e", 0, Advice(0, "winnable", ["6a", "6b"], None)).move == "6a"
    )
    table.play("a", ["6a"])
    table.room = table.reloaded()
    assert table.send(commands.AskHint, "a").move == "6b"
    table.play("a", ["undo"])
    assert table.send(commands.AskHint, "a") is None
    assert len(table.effects(Advise)) == 2
    assert table.state().seats[0].tally.hints == 2


def test_a_hint_that_comes_too_late_to_be_shown_is_not_counted():
    table = Table(Solo())
    table.send(commands.AskHint, "a")
    table.now += 5000
    answer = table.send(commands.Advised, "e", 0, Advice(0, "winnable", ["6a"], None))
    assert (answer.code, table.state().seats[0].tally.hints) == ("unavailable", 0)


ACTIONS = st.tuples(
    st.sampled_from(["join", "ready", "leave", "move", "move", "undo", "resign", "wait"]),
    st.sampled_from("abc"),
    st.integers(0, 400_000),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.booleans(), st.lists(ACTIONS, max_size=40))
def test_the_log_gives_the_same_room_and_each_change_has_the_next_version(is_started, actions):
    table = Table().start("bc") if is_started else Table()
    for action, name, number in actions:
        index = table.room.find_seat(name)
        game = None if index is None else table.room.seats[index].game
        if action == "join":
            table.send(commands.Join, person(name))
        elif action == "ready":
            table.send(commands.Ready, name, number % 4 > 0)
        elif action == "leave":
            table.send(commands.Leave, name, GATEWAY)
        elif action == "wait":
            table.wait(number)
        elif game is not None:
            moves = game.legal_moves() if action == "move" else []
            table.play(name, [moves[number % len(moves)] if moves else action])
        assert table.reloaded().snapshot(table.now, full=True) == table.state()
    changes = [each.v for _, _, each in table.changes.updates if isinstance(each, Moved | Snapshot)]
    assert changes == list(range(1, table.state().v + 1))


def test_a_player_who_returns_to_a_daily_that_is_being_claimed_is_answered_with_its_cards():
    """A `create` that is sent again finds the attempt, maybe before its room has heard of it."""
    table = Table(Solo(), "daily", day="2030-03-17")
    assert table.send(commands.Join, person("a")) is None
    assert [claim.origin for claim in table.effects(Claim)] == [ORIGIN, ORIGIN]
    for effect in "first", "second":
        assert table.send(commands.Claimed, effect, 1, {"a": ("ranked", ROOM)}).phase == "playing"
    assert table.send(commands.Join, person("a")).phase == "playing"
