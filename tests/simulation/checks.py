"""What must hold throughout. The checks go by what people did and were told, and by the docs.

They take no figure from the code that they check.
"""

from typing import NamedTuple

from cellrace_gateway.access import event_rules
from cellrace_gateway.access.room_message import room_message
from cellrace_gateway.access.visibility import Viewer, sight_of
from cellrace_gateway.events.standings import table_of
from cellrace_store.clock import day_of
from cellrace_store.schema import event_log as log
from cellrace_store.schema.purposes import EventGame, QuickMatch
from cellrace_store.schema.results import Raced
from tests.simulation.site import LATE_MS, REPORT_MS, Violation
from tests.simulation.workers import DAILY_DEAL, run

MINUTE = 60_000
QUICK_MATCH_MS = 5000
# A player whose gateway has died is missed this long after its last report.
NOTICED_MS = 10_000
GRACE_MS = 15_000


class Check:
    """A check is told all of this news, and raises `Violation`."""

    def __init__(self, site):
        self.site = site

    def on_room(self, room):
        """A room has been published."""

    def on_event(self, copy, entries):
        """An event's log has grown."""

    def on_result(self, result):
        """A result is on its way to the leaderboard or the ratings."""

    def on_refused_move(self, person, failure):
        """A move that the rules of the game allow was refused."""

    def on_time(self):
        """The clock has moved, and nothing has fired yet."""

    def on_rest(self):
        """All that was due has been done."""

    def on_confusion(self):
        """A machine was reloaded or a player taken out, so who left when may be unknown."""

    def on_outage(self):
        """The workers have been away."""


class Wait(NamedTuple):
    """Someone who is here waits for someone who is not. `shown` is the end that they are told."""

    kind: str
    where: object
    shown: int | None
    patience: int = MINUTE


class NobodyWaitsLong(Check):
    def __init__(self, site):
        super().__init__(site)
        self._waits = {}
        # No wait counts until players have had time to return from the last outage.
        self._counts_from = 0

    def on_rest(self):
        now, known = self.site.now, self._waits
        new = (None, max(now, self._counts_from))
        self._waits = {
            wait[:2]: (wait, known.get(wait[:2], new)[1]) for wait in self._present_waits()
        }
        for wait, since in self._waits.values():
            if wait.shown is None and now - since > NOTICED_MS + max(0, wait.patience - MINUTE):
                raise Violation(f"{wait.kind} is not shown", wait)

    def on_time(self):
        for wait, since in self._waits.values():
            if self.site.now - since > wait.patience:
                raise Violation(f"{wait.kind} is too long", f"{self.site.now - since} ms, {wait}")

    def on_event(self, copy, entries):
        """A latecomer's game ends a round's wait, even if it is over before the next rest."""
        for entry in entries:
            if isinstance(entry, log.Dealt):
                self._waits.pop(("a round's wait", (copy.id, entry.round)), None)

    def on_confusion(self):
        """A clock that everyone has been shown must go on. Any other may start again."""
        for key, (wait, since) in self._waits.items():
            if wait.shown is None or wait.shown > since + wait.patience:
                self._waits[key] = (wait, max(since, self.site.now))

    def on_outage(self):
        self._waits, self._counts_from = {}, self.site.now + GRACE_MS

    def _present_waits(self):
        site = self.site
        for room_id in {person.room for person in site.people.values() if person.is_online}:
            room = site.rooms.get(room_id)
            if room and room.purpose.mode == "race" and room.phase == "lobby":
                yield from self._in_lobby(room)
            elif room and room.purpose.mode == "race" and not room.is_decided:
                yield from self._in_race(room)
        for copy in site.events.values():
            if copy.state.running_round:
                yield from self._in_round(copy)

    def _in_lobby(self, room):
        here = [seat for seat in room.seats if self.site.is_in(seat.player.id, room.room)]
        if isinstance(room.purpose, QuickMatch):
            if any(seat.ready for seat in here):
                yield Wait("a quick match's wait", room.room, room.ready_by, QUICK_MATCH_MS)
            return
        for index, seat in enumerate(room.seats if here else ()):
            if not seat.scripted and seat not in here:
                where = (room.room, seat.player.id)
                if index != room.host:
                    yield Wait("the wait for a seat", where, seat.away_until)
                elif room.previous:
                    yield Wait("the wait for a series' host", where, seat.away_until)
        for player in room.awaited if here else ():
            if not self._plays_on(player.id, room.previous):
                yield Wait("a rematch's wait", (room.room, player.id), room.awaited_until)

    def _plays_on(self, player, room):
        site = self.site
        return site.is_in(player, room) and site.seat(site.people[player]).is_playing

    def _in_race(self, room):
        people = [seat for seat in room.seats if not seat.scripted]
        here = [seat for seat in people if self.site.is_in(seat.player.id, room.room)]
        playing = [seat for seat in people if seat.is_playing]
        if here and playing and all(seat.has_ended for seat in here):
            yield Wait("a race's wait", room.room, playing[0].away_until)

    def _in_round(self, copy):
        site, state = self.site, copy.state
        if state.round not in state.rounds_with_a_result:
            return
        if not any(site.is_in(p, game.room) for p, game in state.unfinished[state.round].items()):
            # An event learns of its games through effects, which may be late.
            shown, patience = state.waited and state.waited.until, MINUTE + LATE_MS
            yield Wait("a round's wait", (copy.id, state.round), shown, patience)


class TheAbsentHaveTheirTime(Check):
    """Nothing is decided without a player who has moved, until they have been gone for a minute."""

    def __init__(self, site):
        super().__init__(site)
        self._judged = set()

    def on_room(self, room):
        for seat in room.seats:
            if seat.counted and room.purpose.mode == "race":
                self._judge(seat.player.id, room.room)

    def on_event(self, copy, entries):
        site, state = self.site, copy.state
        for round_, games in state.unfinished.items():
            for player, game in games.items() if state.is_past(round_) else ():
                room = site.rooms.get(game.room)
                is_early = room and site.now < (room.purpose.ends_at or 0)
                has_moved = site.people[player].acknowledged.get(game.room)
                is_by_host = (copy.id, round_) in site.ended_by_host
                if is_early and has_moved and not is_by_host and room.seats[0].is_playing:
                    self._judge(player, game.room)
                self._judged.add((player, game.room))

    def _judge(self, player, room):
        site = self.site
        if (player, room) not in self._judged:
            self._judged.add((player, room))
            gone_for = site.now - site.people[player].left_at.get(room, 0)
            if site.is_in(player, room) or gone_for < MINUTE - REPORT_MS:
                raise Violation("decided too soon", f"{player} left {room} {gone_for} ms ago")


class NoMoveIsDropped(Check):
    def __init__(self, site):
        super().__init__(site)
        self._excused = {}

    def on_room(self, room):
        for seat in room.seats:
            person = self.site.people.get(seat.player.id)
            if person and seat.seq < person.acknowledged.get(room.room, 0):
                raise Violation("an accepted move is lost", f"{person.id} in {room.room}")
            if person and seat.ending and (person, room.room) not in self._excused:
                self._excused[person, room.room] = self._may_be_resigned(person, room)

    def on_refused_move(self, person, failure):
        if not self._excused.get((person, person.room)):
            raise Violation("offline moves are dropped", f"{person.id} in {person.room}: {failure}")

    def _may_be_resigned(self, person, room):
        site, game = self.site, room.purpose
        if person.is_deleted or site.now >= (room.ends_at or site.now + 1):
            return True
        if not isinstance(game, EventGame):
            return False
        was_here = site.is_in(person.id, room.room) or (
            site.now - person.left_at.get(room.room, 0) <= NOTICED_MS
        )
        is_ended_by_host = (game.event, game.round) in site.ended_by_host
        return (game.event, person.id) in site.taken_out or (is_ended_by_host and was_here)


class ResultsAreFinal(Check):
    def __init__(self, site):
        super().__init__(site)
        self._places, self._points, self._rated = {}, {}, set()

    def on_room(self, room):
        for index, seat in enumerate(room.seats):
            first = self._places.get((room.room, index)) or seat.place
            self._places[room.room, index] = first
            if seat.place != first:
                raise Violation("a place has changed", f"{first} to {seat.place} in {room.room}")

    def on_result(self, result):
        if isinstance(result, Raced):
            places = {seat.player.id: seat.place for seat in self.site.rooms[result.room].seats}
            if result.room in self._rated or result.places != places:
                raise Violation("a rating has changed", result)
            self._rated.add(result.room)

    def on_event(self, copy, entries):
        state = copy.state
        # A host's removal drops the player's games, which is meant to score their rounds anew.
        if any(isinstance(entry, log.Left) and not entry.keeps_points for entry in entries):
            self._points = {key: at for key, at in self._points.items() if key[0] != copy.id}
        final = [n for n, games in state.unfinished.items() if state.is_past(n) and not games]
        rounds = run(table_of(copy)).rounds if final else {}
        for number in final:
            for player, points in rounds[number].points.items() if number in rounds else ():
                if self._points.setdefault((copy.id, number, player), points) != points:
                    raise Violation("points have changed", f"{player} in round {number}")

    def on_rest(self):
        for event, player in self.site.taken_out:
            state = self.site.events[event].state
            if player in state.entrants:
                raise Violation("a removed member stays", f"{player} in {event}")


class SeriesKeepEveryone(Check):
    """A series' table has each place of its earlier rounds, and its host stays while present."""

    def __init__(self, site):
        super().__init__(site)
        self._changed = {}

    def on_room(self, room):
        if room.previous and room.purpose.mode == "race":
            self._changed[room.room] = room

    def on_rest(self):
        if self.site.workers.pending:
            return
        while self._changed:
            _, room = self._changed.popitem()
            self._check_table(room)
            last = self.site.rooms[room.previous]
            own = None if last.host is None else room.seat_of(last.seats[last.host].player.id)
            if own not in (None, room.host):
                raise Violation("a series' host has lost the role", room.room)

    def _check_table(self, room):
        table, earlier = {line.player.id: line.places for line in room.series}, room
        while earlier.previous:
            earlier = self.site.rooms[earlier.previous]
            for seat in earlier.seats:
                places = table.get(seat.player.id)
                if seat.place and (not places or places[earlier.round - 1] != seat.place):
                    raise Violation("a series has lost a player", f"{seat.player} in {room.room}")


class NothingHiddenIsSent(Check):
    def on_room(self, room):
        for player in [None, *(seat.player.id for seat in room.seats if not seat.scripted)]:
            self._check(room, player)

    def on_event(self, copy, entries):
        state = copy.state
        for player in [None, *state.entrants]:
            for round_, deal in enumerate(event_rules.deals_seen(state, player), 1):
                game = state.game(player, round_)
                if deal and not state.has_started(round_):
                    raise Violation("a deal is told early", f"{player} in {copy.id}")
                can_play = player and not state.is_past(round_) and not (game and game.is_finished)
                if can_play and event_rules.sees_boards(state, player, round_):
                    raise Violation("a rival's board is shown", f"{player} in {copy.id}")

    def _check(self, room, player):
        workers, today = self.site.workers, day_of(self.site.now)
        has_played = player in workers.attempts and not workers.is_attempting(player)
        viewer = Viewer(player, today, {} if has_played else {today: DAILY_DEAL})
        sent = room_message(room, sight_of(room, viewer))
        boards = {index for index, seat in enumerate(sent.seats) if seat.board}
        own = None if sent.you is None else room.seats[sent.you]
        is_secret = room.source == "daily" and not has_played and (own is None or own.barred)
        is_early = room.phase in ("lobby", "countdown") and room.source != "chosen"
        if (is_secret or is_early) and (sent.deal or boards):
            raise Violation("a deal is told early", f"{player} in {room.room}")
        is_closed = room.rules.spectators == "progress" and room.phase != "ended"
        if boards - {sent.you} and (own.is_playing if own else is_closed):
            raise Violation("a rival's board is shown", f"{player} in {room.room}")


CHECKS = [
    NobodyWaitsLong,
    TheAbsentHaveTheirTime,
    NoMoveIsDropped,
    ResultsAreFinal,
    SeriesKeepEveryone,
    NothingHiddenIsSent,
]
