"""When a race is decided, and what is recorded of it."""

from cellrace_protocol.shapes import Player
from cellrace_store.schema import commands
from cellrace_store.schema.effects import Carry, Index
from cellrace_store.schema.purposes import Practice, QuickMatch, Solo
from cellrace_store.schema.results import Raced
from cellrace_store.schema.room_log import Advice, line_of
from tests.game.table import Table, person
from tests.support.lines import winning_line


def places(table):
    return [seat.place for seat in table.state().seats]


def paced(line, step):
    return [(step * count, command) for count, command in enumerate(line, 1)]


def test_a_win_decides_a_quick_match_and_rates_it_once_while_the_rival_plays_on():
    table = Table(QuickMatch(["a", "b"]), players="ab").start("")
    table.play("a", winning_line(1))
    assert (table.state().phase, places(table)) == ("playing", [1, 2])
    table.play("b", winning_line(1))
    assert (table.state().phase, places(table)) == ("ended", [1, 2])
    assert table.changes.results == [Raced("0-room", table.now, {"a": 1, "b": 2})]


def test_a_race_is_undecided_while_a_player_can_still_pass_or_fall_behind_another():
    table = Table().start("bc")
    table.play("a", winning_line(1))
    table.play("b", ["resign"])
    assert (places(table), table.state().is_decided) == ([1, None, None], False)


def test_each_players_list_gets_the_place_and_the_rivals():
    table = Table().start()
    table.play("a", ["6a", "6b", "resign"])
    table.wait(5000)
    table.play("b", ["resign"])
    last = {effect.player: effect.game for effect in table.effects(Index)}
    assert [(game.place, game.time) for game in last.values()] == [(1, 0), (2, 5)]
    assert [(rival.player.id, rival.place) for rival in last["a"].rivals] == [("b", 2)]


def test_a_bot_and_a_ghost_finish_at_once_and_in_their_own_time_when_no_person_plays():
    line = winning_line(1)
    table = Table(bot="swift").start("")
    table.play("a", ["resign"])
    assert table.state().phase == "playing"
    table.send(commands.Scripted, "e", 1, paced(line, 2000))
    assert (table.state().phase, places(table)) == ("ended", [2, 1])
    assert table.state().seats[1].last_time == 2000 * len(line)

    slow = commands.Ghost(Player("g", "g"), paced(line, 100_000))
    table = Table(ghost=slow).start("")
    table.play("a", line)
    ghost = table.state().seats[1]
    assert (table.state().phase, ghost.ending, ghost.last_time) == ("ended", "time", 900_000)


def test_any_sole_first_place_is_a_round_won_and_a_shared_one_is_not():
    table = Table().start()
    table.play("a", ["resign"])
    table.play("b", ["6a", "6b", "resign"])
    table.rematch("a").start()
    for name in "ab":
        table.play(name, ["resign"])
    seats = table.rematch("a").join("b").state().seats
    assert [(seat.wins, seat.places) for seat in seats] == [(0, [2, 1]), (1, [1, 1])]


def test_a_round_that_is_decided_after_its_rematch_was_made_still_counts():
    table = Table().start()
    table.play("a", ["resign"])
    table.send(commands.Rematch, person("a"), "0-next", 1)
    later = table.made
    table.play("b", ["6a", "6b", "resign"])
    carry = table.effects(Carry)[-1]
    table.room = later
    table.join("b").send(commands.Credit, "e", carry.wins, carry.places)
    assert [(seat.wins, seat.places) for seat in table.state().seats] == [(0, [2]), (1, [1])]


def test_a_command_that_continues_another_line_is_refused_even_under_the_right_number():
    table = Table(Solo())

    def play(line, move):
        return table.send(commands.Play, "a", len(line) + 1, move, True, line_of(line))

    assert [play(*each).seq for each in [([], "6a"), (["6a"], "6b")]] == [1, 2]
    assert play(["6a", "7b"], "8c").code == "out_of_order"
    assert play(["7a"], "6b").code == "out_of_order"
    assert play(["6a"], "6b").code == "duplicate"
    table.room = table.reloaded()
    assert play(["6a", "6b"], "8c").seq == 3


def test_practice_cannot_be_undone_past_its_start_and_counts_in_no_record():
    table = Table(Practice(2), opening=["6a", "6b"])
    assert table.play("a", ["undo"]).code == "nothing_to_undo"
    assert table.play("a", ["8c", "undo"]).seq == 4
    assert table.play("a", ["undo"]).code == "nothing_to_undo"
    table.play("a", ["resign"])
    assert {each.game.practice for each in table.effects(Index)} == {True}


def test_a_game_played_offline_records_no_time():
    table = Table(Solo(untimed=True))
    table.wait(5000)
    table.play("a", ["6a", "resign"])
    assert (table.state().seats[0].times, table.effects(Index)[-1].game.time) == ([0, 0], None)


def hints(table):
    return table.state().seats[0].tally.hints


def test_a_hint_counts_once_for_a_position_also_after_coming_back_to_it():
    table = Table(Solo())
    table.send(commands.AskHint, "a")
    table.send(commands.Advised, "e", 0, Advice(0, "winnable", ["6a"], None))
    assert table.send(commands.AskHint, "a").move == "6a"
    table.play("a", ["7a", "undo"])
    table.send(commands.AskHint, "a")
    assert table.send(commands.Advised, "e", 0, Advice(2, "winnable", ["6a"], None)).move == "6a"
    assert hints(table) == 1


def test_being_told_to_undo_counts_and_being_told_nothing_does_not():
    table = Table(Solo())
    table.play("a", ["6a"])
    for verdict, undos, counted in [("unknown", None, 0), ("lost", 1, 1)]:
        table.send(commands.AskHint, "a")
        answer = table.send(commands.Advised, "e", 0, Advice(1, verdict, None, undos))
        assert (answer.undos, hints(table)) == (undos, counted)


def test_a_hint_that_the_player_has_moved_on_from_tells_nothing_and_is_not_counted():
    table = Table(Solo())
    table.send(commands.AskHint, "a")
    table.play("a", ["7a"])
    answer = table.send(commands.Advised, "e", 0, Advice(0, "winnable", ["6a"], None))
    assert (answer.verdict, answer.move, hints(table)) == ("unknown", None, 0)
