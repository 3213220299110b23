"""The steps that any simulation takes: people play, vanish and return, and machinery misbehaves.

To simulate something new, subclass `Simulation`: give it rules, `go_on` and `see_through`.
"""

import dataclasses
import sys
from collections import Counter
from typing import ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from msgspec import structs

from cellrace_game.room.state import Room
from tests.simulation.checks import CHECKS
from tests.simulation.site import Site, Violation

PEOPLE = 4
WHOLE_LINE = 1000

anyone = st.integers(0, PEOPLE - 1)
some = st.integers(0, 7)


class Simulation(RuleBasedStateMachine):
    checks = CHECKS
    # How many steps and commands all runs in this process have taken.
    counts: ClassVar = Counter()

    def __init__(self):
        super().__init__()
        self.site = Site(self.checks)
        self.cast = [self.site.new_person() for _ in range(PEOPLE)]

    def go_on(self, person):
        """Press the page's main button, short of playing."""
        raise NotImplementedError

    def see_through(self, person):
        """Check that the person gets on, if all who are here do their part and nobody returns."""
        raise NotImplementedError

    def on_deleted(self, person):
        """Do what else deleting an account does."""

    def online(self):
        return [person for person in self.site.people.values() if person.is_online]

    @invariant()
    def the_checks_hold(self):
        self.counts["steps"] += 1
        self.site.settle()

    def teardown(self):
        """Whatever state a run ends in, those who are here must have a way on."""
        if sys.exc_info()[0] is None and self.site.workers.commands:
            for person in self.online()[:2]:
                self.see_through(person)
        self.counts["commands"] += self.site.workers.commands

    @rule(who=anyone)
    def one_goes_on(self, who):
        if self.cast[who].is_online:
            self.go_on(self.cast[who])

    @rule(first=anyone, count=st.integers(0, 2))
    def all_go_on_and_move(self, first, count):
        people = [each for each in self.cast[first:] + self.cast[:first] if each.is_online]
        for person in people * 2:
            self.go_on(person)
        self.site.wait(5000)
        for person in people if count else ():
            self.site.play(person, count)

    @rule(first=anyone, goers=st.integers(1, PEOPLE), first_vanishes=st.booleans())
    def a_round_is_played(self, first, goers, first_vanishes):
        """Single steps seldom get this far, so one takes a whole round and the way to the next."""
        self.all_go_on_and_move(first, 1)
        people = [each for each in self.cast[first:] + self.cast[:first] if each.is_online]
        for person in people:
            self.site.play(person)
        for person in people[:goers]:
            self.go_on(person)
        if first_vanishes:
            self.site.vanish(self.cast[first])

    @rule(who=anyone)
    def has_a_way_on(self, who):
        if self.cast[who].is_online:
            self.see_through(self.cast[who])

    @rule(who=anyone, count=st.sampled_from([None, None, 1, 6, WHOLE_LINE]))
    def plays(self, who, count):
        self.site.play(self.cast[who], count)

    @rule(spared=anyone)
    def all_but_one_resign(self, spared):
        for person in self.online():
            if person is not self.cast[spared]:
                self.site.play(person)

    @rule(who=anyone, then_plays=st.sampled_from([0, 0, 3, WHOLE_LINE]))
    def vanishes(self, who, then_plays):
        self.site.vanish(self.cast[who])
        if then_plays:
            self.site.play(self.cast[who], then_plays)

    @rule(who=anyone)
    def returns(self, who):
        self.site.come_back(self.cast[who])

    @rule(who=anyone, how=st.sampled_from(["leaves", "gateway dies", "is deleted", "all return"]))
    def something_befalls(self, who, how):
        site, person = self.site, self.cast[who]
        if how == "leaves" and person.is_online:
            site.leave(person)
        elif how == "gateway dies":
            site.kill_gateway(person.gateway)
        elif how == "is deleted":
            self.on_deleted(person)
            site.delete(person)
            self.cast[who] = site.new_person()
        elif how == "all return":
            for each in self.cast:
                site.come_back(each)

    @rule(seconds=st.sampled_from([1, 3, 11, 35, 59, 65]))
    def time_passes(self, seconds):
        self.site.wait(1000 * seconds)

    @rule(how=st.sampled_from(["are slow", "are prompt", "overtake", "repeat"]), which=some)
    def effects(self, how, which):
        site, pending = self.site, list(self.site.workers.pending)
        if how == "overtake" and pending:
            site.perform(pending[-1 - which % len(pending)])
        elif how == "repeat" and site.repeatable:
            site.workers.send(site.repeatable[-1 - which % len(site.repeatable)])
        elif how in ("are slow", "are prompt"):
            site.are_effects_slow = how == "are slow"

    @rule(which=some, outage_seconds=st.sampled_from([0, 0, 0, 0, 20, 90]))
    def a_machine_is_reloaded(self, which, outage_seconds):
        workers = self.site.workers
        if outage_seconds:
            self.site.outage(1000 * outage_seconds)
        elif loaded := workers.in_memory:
            ran = workers.subject(loaded[-1 - which % len(loaded)])
            workers.forget(ran.id)
            before, after = (self._stored(each) for each in (ran, workers.subject(ran.id)))
            if before != after:
                raise Violation("a reloaded machine differs", f"{before} became {after}")

    def _stored(self, subject):
        """All of a room or an event but who is connected, and how running games were last heard."""
        if isinstance(subject, Room):
            snapshot = subject.snapshot(self.site.now, full=True)
            return subject.record, structs.replace(snapshot, watchers=0)
        state = subject.state
        games = {
            (player, entrant.bot, round_): dataclasses.replace(
                game, tally=game.tally if game.is_finished else None, is_unmoved=False
            )
            for player, entrant in state.entrants.items()
            for round_, game in entrant.games.items()
        }
        unfinished = {round_: list(own) for round_, own in state.unfinished.items()}
        departed = {round_: list(own) for round_, own in state.departed.items()}
        replaced = {
            "entrants": list(state.entrants),
            "unfinished": unfinished,
            "departed": departed,
        }
        return vars(state) | replaced, games
