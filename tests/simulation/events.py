"""A club's live events, on drawn deals or on today's."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule
from msgspec import structs

from cellrace_store.schema import event_commands as commands
from cellrace_store.schema.event_log import Terms
from cellrace_store.schema.updates import Failed, Ordered
from tests.simulation.checks import GRACE_MS, MINUTE
from tests.simulation.machine import Simulation, anyone
from tests.simulation.site import REPORT_MS, Violation
from tests.simulation.workers import DRAWN_DEAL

TERMS = {
    "long rounds": Terms("t", "live", "drawn", [DRAWN_DEAL] * 4, pause=3, club="club"),
    "short rounds": Terms(
        "t", "live", "drawn", [DRAWN_DEAL] * 6, pause=3, time_limit=80, club="club"
    ),
    "daily": Terms("t", "live", "daily", [], pause=3, club="club"),
}


class Events(Simulation):
    """The club's admin never plays, and steers an event whose host has left the club."""

    @initialize(kind=st.sampled_from(list(TERMS)), host_stays=st.booleans())
    def begins(self, kind, host_stays):
        self.admin = self.site.new_person()
        self.former_members = set()
        self._found(self.cast[0] if host_stays else self.site.new_person(), kind)
        if not host_stays:
            self.former_members.add(self.state.host)

    @property
    def state(self):
        return self.site.events[self.event].state

    @rule(who=anyone, how=st.sampled_from(["withdraws", "is expelled", "leaves the club"]))
    def drops_out(self, who, how):
        site, person = self.site, self.cast[who]
        was_in = person.id in self.state.entrants and not self.state.has_ended
        if how == "withdraws":
            site.ask(person, commands.Quit, self.event, person.id)
        elif how == "is expelled":
            was_in = not isinstance(self._steer(commands.Expel, person.id), Failed)
        else:
            self.former_members.add(person.id)
            self.leave_club(person)
        if how != "withdraws" and was_in:
            site.taken_out.add((self.event, person.id))
            site.vanish(person)
            self.cast[who] = site.new_person()
        site.tell("on_confusion")

    @rule(how=st.sampled_from(["the round", "the round", "the event"]))
    def the_host_ends(self, how):
        if round_ := self.state.running_round:
            self.site.ended_by_host.add((self.event, round_))
            if how == "the round":
                self._steer(commands.EndRound, round_)
            else:
                self._steer(commands.EndEvent)

    def on_deleted(self, person):
        self.former_members.add(person.id)
        self.site.ask(person, commands.Quit, self.event, person.id, True)

    def leave_club(self, person):
        self.site.ask(person, commands.Quit, self.event, person.id, has_left_club=True)

    def as_admin(self, kind, *fields):
        return self.site.ask(self.admin, kind, self.event, self.admin.id, *fields, is_admin=True)

    def go_on(self, person):
        site, state = self.site, self.state
        if person is self.admin or person.id in self.former_members:
            return
        if state.has_ended:
            self._found(person, "long rounds")
        elif person.id not in state.entrants:
            site.ask(person, commands.Enter, self.event, person.id, False)
        elif state.phase == "waiting":
            self._steer(commands.Begin)
        else:
            answer = site.ask(person, commands.NextGame, self.event, person.id, site.new_id())
            if isinstance(answer, Ordered):
                order = structs.astuple(answer.order)
                site.enter(person, commands.SetGame, order[0], *order[2:])

    def see_through(self, person):
        """The event starts, and a round in which this person plays comes to its end."""
        site, state = self.site, self.state
        if state.phase == "waiting" and isinstance(answer := self._steer(commands.Begin), Failed):
            raise Violation("an event has no way on", answer)
        round_, limit = state.round, site.now + MINUTE + 2 * GRACE_MS
        for _ in range(2):
            self.go_on(person)
        game = state.game(person.id, round_)
        while game and not game.is_void and not state.is_past(round_):
            if site.now > limit:
                raise Violation("a round has no way on", f"round {round_} of {self.event}")
            for each in self.online():
                site.play(each)
            site.wait(REPORT_MS)

    def _found(self, host, kind):
        self.event = self.site.new_id("0-e-")
        self.site.ask(host, commands.Found, self.event, host.id, TERMS[kind])

    def _steer(self, kind, *fields):
        host = self.site.people[self.state.host]
        if host.id in self.former_members:
            return self.as_admin(kind, *fields)
        return self.site.ask(host, kind, self.event, host.id, *fields)
