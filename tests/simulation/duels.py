"""Open and named duels. The test stands in for Redis, and uses the duels' own rules."""

from contextlib import suppress

from hypothesis import strategies as st
from hypothesis.stateful import rule

from cellrace_gateway.access.duel_message import duel_message
from cellrace_protocol.errors import RequestError
from cellrace_store.clock import DAY
from cellrace_store.schema import commands
from cellrace_store.schema.duels import NAMED_MS, OPEN_MS, RULES, DuelRecord, Side
from cellrace_store.schema.purposes import DuelGame
from tests.simulation.checks import CHECKS, Check
from tests.simulation.machine import Simulation, anyone, some
from tests.simulation.site import Violation
from tests.simulation.workers import DRAWN_DEAL, run


class DuelsAreFair(Check):
    """It goes by the rooms, which is where players see their cards."""

    def __init__(self, site):
        super().__init__(site)
        self._dealt, self._outcomes = {}, {}

    def on_room(self, room):
        if room.seats[0].tally:
            games = self._dealt.setdefault(room.purpose.duel, {})
            if games.setdefault(room.seats[0].player.id, room.room) != room.room or len(games) > 2:
                raise Violation("a duel has too many games", games)

    def on_rest(self):
        for duel in self.site.workers.duels.values():
            if duel.outcome and self._outcomes.setdefault(duel.id, duel.outcome) != duel.outcome:
                raise Violation("a duel's outcome has changed", duel.id)
            rooms = {p: self.site.rooms[room] for p, room in self._dealt.get(duel.id, {}).items()}
            if len(rooms) == 2 and duel.outcome in ("declined", "expired"):
                raise Violation("a dealt game does not count", duel.id)
            if sum(room.phase == "ended" for room in rooms.values()) < 2:
                self._check_secrets(duel, rooms)

    def _check_secrets(self, duel, rooms):
        if any(seat.place for room in rooms.values() for seat in room.seats):
            raise Violation("a duel is placed early", duel.id)
        # The duel notes a deal a moment before the room shows it.
        claiming = {each.effect.room for each in self.site.workers.pending.values()}
        for viewer in [None, *duel.players]:
            shown = duel_message(duel, viewer, self.site.workers.players)
            own = duel.side_of(viewer)
            if viewer not in rooms and not (own and own.room in claiming):
                others = [each for each in shown.players if each.player.id != viewer]
                if shown.deal or any(each.tally or each.time or each.room for each in others):
                    raise Violation("a duel is told early", f"{viewer} in {duel.id}")


class Duels(Simulation):
    checks = (*CHECKS, DuelsAreFair)

    def __init__(self):
        super().__init__()
        self.duels = self.site.workers.duels

    @rule(who=anyone, whom=anyone)
    def challenges(self, who, whom):
        if who != whom:
            self._make([self.cast[who].id, self.cast[whom].id])

    @rule(who=anyone)
    def takes_and_lingers(self, who):
        self._take(self.cast[who])

    @rule(who=anyone, which=some, press=st.sampled_from(["decline", "play", "not ready"]))
    def presses(self, who, which, press):
        """The page may be an old one, of a duel that has ended or gone to someone else."""
        person = self.cast[who]
        if self.duels and person.is_online:
            duel = list(self.duels.values())[-1 - which % len(self.duels)]
            if press == "decline":
                self._change(duel, lambda duel, now: duel.decline(person.id, now))
            elif press == "play":
                self._ask_for_game(person, duel)
            elif person.room:
                self.site.ask(person, commands.Ready, person.room, person.id, False)

    @rule(days=st.sampled_from([2, 5]))
    def days_pass(self, days):
        """Running games end first, since the workers of a real site are not away for days."""
        self.site.wait(10_000)
        self.site.outage(1000 * RULES.time_limit)
        self.site.wait(5000)
        self.site.outage(days * DAY)

    def on_deleted(self, person):
        for duel in self.duels.values():
            self._change(duel, lambda duel, now: duel.do_without(person.id, now))

    def go_on(self, person):
        self._tell_rooms()
        own = (duel for duel in self._current() if duel.is_turn_of(person.id))
        self._ask_for_game(person, next(own, None) or self._take(person) or self._make([person.id]))

    def see_through(self, person):
        """A challenge that both play is decided, and both rooms get the same result."""
        site, friend = self.site, self.site.new_person()
        duel = self._make([person.id, friend.id])
        for each in (person, friend):
            self._ask_for_game(each, duel)
            site.wait(6000)
            site.play(each, None if each is person else 1000)
            site.wait(3000)
        self._tell_rooms()
        places = [[seat.place for seat in site.rooms[e.room].seats] for e in (person, friend)]
        if places != [[2, 1], [1, 2]]:
            raise Violation("a duel has no way on", f"{duel.id} has the places {places}")
        site.vanish(friend)

    def _current(self):
        for duel in self.duels.values():
            duel.advance(self.site.now)
        return list(self.duels.values())

    def _change(self, duel, apply):
        with suppress(RequestError):
            return run(self.duels.change(duel.id, apply))
        return None

    def _make(self, players):
        now, is_named = self.site.now, len(players) == 2
        terms = (1500, now, now + (NAMED_MS if is_named else OPEN_MS), [*map(Side, players)], True)
        duel = DuelRecord(self.site.new_id(""), DRAWN_DEAL, is_named, False, *terms)
        return self.duels.setdefault(duel.id, duel)

    def _take(self, person):
        for duel in self._current():
            if duel.can_be_taken and not duel.side_of(person.id):
                duel.take(person.id, self.site.now)
                return duel
        return None

    def _ask_for_game(self, person, duel):
        """As a gateway does."""
        site, fresh = self.site, self.site.new_id()
        if self._change(duel, lambda duel, now: duel.ask_for_cards(person.id, fresh, True, now)):
            terms = ([person.named], DuelGame(duel.id, True), "freecell", "drawn", None, RULES)
            site.enter(person, commands.Open, duel.side_of(person.id).room, *terms)

    def _tell_rooms(self):
        """As the daily service does, any number of times."""
        for duel in self.duels.values():
            for own in duel.sides if duel.outcome == "decided" else ():
                rival = duel.rival_of(own.player)
                ghost = commands.Ghost(self.site.workers.players[rival.player], rival.script)
                result = (ghost, (duel.place_of(own), duel.place_of(rival)), True, duel.race)
                self.site.workers.send(commands.DuelDecided(own.room, None, *result))
