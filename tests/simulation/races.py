"""Lobbies, races, quick matches and their rematches."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from cellrace_game.partition.match_queue import RULES as QUICK_MATCH_RULES
from cellrace_store.schema import commands
from cellrace_store.schema.purposes import QuickMatch, Race
from cellrace_store.schema.room_log import Rules
from cellrace_store.schema.updates import Elsewhere
from tests.simulation.checks import GRACE_MS, MINUTE
from tests.simulation.machine import Simulation, anyone
from tests.simulation.site import REPORT_MS, Violation

# The rules of each kind of race, the source of its deal, and its bot.
RACES = {
    "quick match": (QUICK_MATCH_RULES, "drawn", None),
    "pair": (Rules(2, 900, listed=True), "drawn", None),
    "group": (Rules(4, 900, start="host", spectators="progress"), "drawn", None),
    "short with a bot": (Rules(4, 100), "drawn", "steady"),
    "daily": (Rules(3, 900), "daily", None),
}
races = st.sampled_from(list(RACES))


class Races(Simulation):
    @initialize(kind=races)
    def begins(self, kind):
        self.opens(0, kind)

    @rule(who=anyone, kind=races)
    def opens_if_idle(self, who, kind):
        if self.site.seat(self.cast[who]) is None:
            self.opens(who, kind)

    def opens(self, who, kind):
        site, (rules, source, bot) = self.site, RACES[kind]
        people = [self.cast[who], self.cast[who - 1]][: 2 if kind == "quick match" else 1]
        purpose = QuickMatch([each.id for each in people]) if kind == "quick match" else Race()
        terms = ([each.named for each in people], purpose, "freecell", source, None, rules)
        if people[0].is_online:
            self.link = site.new_id()
            for person in people:
                if person.is_online:
                    site.enter(person, commands.Open, self.link, *terms, None, bot)

    @rule(who=anyone, whom=anyone, press=st.sampled_from(["start", "not ready", "remove"]))
    def presses(self, who, whom, press):
        site, person = self.site, self.cast[who]
        if person.is_online and person.room:
            kind, *fields = {
                "start": (commands.StartRace,),
                "not ready": (commands.Ready, False),
                "remove": (commands.Remove, self.cast[whom].id),
            }[press]
            site.ask(person, kind, person.room, person.id, *fields)

    def go_on(self, person):
        site = self.site
        seat = site.seat(person)
        if seat is None:
            site.enter(person, commands.Join, self._newest(self.link).room, person.named)
        elif seat.has_ended:
            self._ask_for_rematch(person)
        elif seat.ready:
            site.ask(person, commands.StartRace, person.room, person.id)
        else:
            site.ask(person, commands.Ready, person.room, person.id)

    def see_through(self, person):
        """A race comes to its result, and then a lobby to its start."""
        site = self.site
        if site.seat(person) is None:
            return
        for _ in self._patiently("a race has no way on", MINUTE):
            room = site.rooms[person.room]
            if room.phase == "lobby" or room.is_decided:
                break
            self._all_resign()
        self._all_resign()
        if site.seat(person) and site.seat(person).has_ended:
            self._ask_for_rematch(person)
        room = site.rooms[person.room]
        friend = site.new_person()
        # A seat may be kept for a minute, after a first lobby's host has had their ten.
        for _ in self._patiently("a lobby has no way on", MINUTE if room.previous else 11 * MINUTE):
            room = site.rooms[person.room]
            if room.phase != "lobby" or site.seat(person) is None:
                break
            here = [each for each in self.online() if each.room == room.room and site.seat(each)]
            if len(here) < 2:
                site.enter(friend, commands.Join, room.room, friend.named)
            for each in here * 2:
                self.go_on(each)
        site.vanish(friend)

    def _patiently(self, kind, patience):
        """Let time pass between the turns of a loop, which must end within the `patience`."""
        limit = self.site.now + patience + GRACE_MS
        while self.site.now <= limit:
            yield
            self.site.wait(REPORT_MS)
        raise Violation(kind, f"after {patience} ms")

    def _all_resign(self):
        for person in self.online():
            self.site.play(person)

    def _newest(self, room_id):
        room = self.site.rooms[room_id]
        return self._newest(room.rematch) if room.rematch else room

    def _ask_for_rematch(self, person):
        """As a gateway does: go to the series' newest room, and past it if it is over."""
        site, room = self.site, self._newest(person.room)
        fields = (person.named, site.new_id(), None, "drawn", None, room.seat_of(person.id) is None)
        answer = site.ask(person, commands.Rematch, room.room, *fields)
        newest = answer.room if isinstance(answer, Elsewhere) else room.room
        site.enter(person, commands.Join, newest, person.named)
