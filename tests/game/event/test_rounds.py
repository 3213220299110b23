"""An event as a state machine: presence, outages and repeated commands."""

from cellrace_game.changes import Changes
from cellrace_game.event import dispatch, entrants, hosting, rounds
from cellrace_game.event.state import Event
from cellrace_protocol.shapes import Tally
from cellrace_store.schema import event_commands as commands
from cellrace_store.schema.commands import Tick
from cellrace_store.schema.effects import Send
from cellrace_store.schema.event_log import Terms, decode_entries, encode_entries
from cellrace_store.schema.event_state import applied
from tests.game.table import NOON, ORIGIN

EVENT = "0-e-event"
RESIGNED = Tally("resigned", 0, 0, 0, 0, 0, 0)


class Hall:
    """A live event of two rounds with three entrants, who have asked for their first game."""

    def __init__(self):
        self.now, self.resumed_at, self.changes = NOON, 0, Changes()
        found = commands.Found(EVENT, None, "host", Terms("t", "live", "chosen", [1, 2]))
        self.event = hosting.found(found, self.now, self.changes)
        self.send(commands.Begin, "host")
        for name in "abc":
            self.send(commands.Enter, name, False)
            self.send(commands.NextGame, name, f"0-{name}")

    @property
    def state(self):
        return self.event.state

    def send(self, kind, *fields):
        command = kind(EVENT, ORIGIN, *fields)
        dispatch.handle(self.event, command, self.now, self.resumed_at, self.changes)
        return [each.reply for gateway, _, each in self.changes.updates if gateway][-1]

    def wait(self, ms):
        self.now += ms
        self.send(Tick)
        return self

    def finish(self, name):
        self.send(commands.GameResult, name, f"0-{name}", 1, RESIGNED, 1000)

    def heard(self, names, connected=True, moves=1):
        tally = Tally("playing", 0, moves, 0, 0, 0, 0)
        games = [commands.Running(name, 1, tally, connected) for name in names]
        self.send(commands.Progressed, games)
        return self

    def orders(self, stage):
        sends = [effect for effect in self.changes.effects if isinstance(effect, Send)]
        return [order for send in sends for order in send.commands if order.stage == stage]

    def take_over(self):
        log, state = self.event.new_entries, None
        for entries in decode_entries(encode_entries(log)):
            state = applied(state, entries)
        self.event, self.resumed_at = Event(EVENT, state, self.now), self.now
        self.event.new_entries = log
        self.event.deadline = rounds.next_deadline(self.event, self.now)


def test_a_round_is_decided_a_minute_after_the_last_connected_game_has_ended():
    hall = Hall().wait(20_000).heard("abc").heard("bc", connected=False)
    hall.wait(100_000).heard("a").finish("a")
    assert (hall.state.waited.players, hall.state.waited.until) == (["b", "c"], hall.now + 60_000)
    assert hall.wait(59_999).state.running_round == 1
    assert (hall.wait(1).state.round, hall.state.waited) == (2, None)
    assert ([order.player for order in hall.orders("decide")], hall.orders("end")) == (
        ["b", "c"],
        [],
    )


def test_a_player_who_reconnects_stops_the_clock():
    hall = Hall().wait(20_000).heard("abc").wait(100_000)
    hall.finish("a")
    assert hall.wait(59_000).heard("b").state.waited is None
    assert hall.wait(5000).state.running_round == 1


def test_nobody_waits_for_a_player_who_never_moved():
    hall = Hall().wait(20_000).heard("a").heard("bc", moves=0).heard("bc", False, moves=0)
    hall.wait(5000).finish("a")
    assert hall.state.round == 2


def test_a_connected_player_has_a_minute_for_their_first_move():
    hall = Hall().wait(20_000)
    hall.finish("a")
    for _ in range(11):
        hall.heard("bc", moves=0).wait(5000)
    assert hall.heard("bc", moves=0).wait(4999).state.running_round == 1
    assert hall.wait(1).state.round == 2


def test_after_a_takeover_everyone_has_just_been_seen_and_a_running_clock_goes_on():
    hall = Hall().wait(20_000).wait(100_000)
    hall.take_over()
    hall.finish("a")
    hall.wait(30_000).take_over()
    assert hall.wait(29_999).state.running_round == 1
    assert hall.wait(1).state.round == 2


def test_a_clock_that_ran_out_in_an_outage_leaves_time_to_return():
    hall = Hall().wait(20_000).heard("abc").wait(20_000)
    hall.finish("a")
    hall.now += 120_000
    hall.take_over()
    assert hall.wait(14_999).state.running_round == 1
    assert hall.wait(1).state.round == 2


def test_a_round_that_fell_due_in_an_outage_starts_with_its_full_time():
    hall = Hall()
    hall.now += 3_600_000
    hall.take_over()
    starts_at = hall.now + rounds.RESTART_MS
    hall.wait(0)
    assert ({order.starts_at for order in hall.orders("wait")}, hall.orders("start")) == (
        {starts_at},
        [],
    )
    hall.wait(rounds.RESTART_MS)
    assert {(each.deal, each.ends_at) for each in hall.orders("start")} == {
        (1, starts_at + 600_000)
    }


def test_a_running_round_gets_no_extra_time_and_the_next_its_whole_pause():
    hall = Hall().wait(20_000)
    hall.now += 3_600_000
    hall.take_over()
    hall.wait(0)
    assert {order.ends_at for order in hall.orders("end")} == {NOON + 620_000}
    assert (hall.state.round, hall.state.round_starts_at) == (2, hall.now + 20_000)


def test_asking_again_gives_the_same_room_with_no_deal_before_the_start():
    hall = Hall()
    hall.take_over()
    order = hall.send(commands.NextGame, "a", "0-another").order
    assert (order.room, order.stage, order.deal) == ("0-a", "wait", None)


def test_a_result_counts_once_and_only_from_the_games_own_room():
    hall = Hall().wait(20_000)
    hall.send(commands.GameResult, "a", "0-another", 1, RESIGNED, 1)
    hall.finish("a")
    hall.send(commands.GameResult, "a", "0-a", 1, RESIGNED, 2)
    assert hall.state.game("a", 1).time == 1000


def test_an_event_ends_only_when_every_result_is_in():
    hall = Hall().wait(20_000)
    hall.send(commands.EndEvent, "host")
    for name in "ab":
        hall.finish(name)
    assert hall.wait(60_000).state.phase == "running"
    hall.finish("c")
    assert (hall.state.phase, hall.event.deadline) == ("ended", None)


def test_a_full_event_takes_no_more_entrants(monkeypatch):
    hall = Hall()
    monkeypatch.setattr(entrants, "MAX_ENTRANTS", 3)
    assert hall.send(commands.Enter, "d", False).code == "event_full"
    hall.send(commands.Quit, "a")
    hall.send(commands.Enter, "d", False)
    assert list(hall.state.entrants) == ["b", "c", "d"]
