"""People, their gateways and a virtual clock, around the workers."""

from dataclasses import dataclass, field

from cellrace_game.room.state import Room
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.shapes import Player, deleted
from cellrace_store.schema import commands
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Failed, Moved
from tests.game.table import NOON
from tests.simulation.workers import Workers
from tests.support.lines import winning_line

REPORT_MS = 4000
# While effects are slow, each is done at most this long after it was asked for.
LATE_MS = 2000
REMEMBERED_COMMANDS = 20


class Violation(AssertionError):
    """A promise was broken. Its `kind` says which."""

    def __init__(self, kind, details):
        super().__init__(f"{kind}: {details}")
        self.kind = kind


@dataclass(eq=False)
class Person:
    """Someone with one tab, which shows `room`. `lines` has their commands in each room."""

    id: str
    gateway: str
    is_online: bool = True
    is_deleted: bool = False
    room: str | None = None
    lines: dict[str, list[str]] = field(default_factory=dict)
    # How many commands of each line the server has acknowledged. The rest were made offline.
    acknowledged: dict[str, int] = field(default_factory=dict)
    # When their connection to each room last ended.
    left_at: dict[str, int] = field(default_factory=dict)

    @property
    def named(self):
        return commands.Person(self.id, self.id)

    @property
    def origin(self):
        return (self.gateway, 0)


class Site:
    """`rooms` and `events` are what the workers have published. The `checks` go by those."""

    def __init__(self, checks):
        self.workers = Workers(NOON, self)
        self.people = {}
        self._gateways = ["gateway-a", "gateway-b"]
        self.rooms = {}
        self.events = {}
        self.are_effects_slow = False
        self.repeatable = []
        # The rounds that a host has ended, and the players who were taken out of each event.
        self.ended_by_host = set()
        self.taken_out = set()
        self.checks = [check(self) for check in checks]
        self._reports_at = NOON + REPORT_MS
        self._ids = 0

    @property
    def now(self):
        return self.workers.now

    def new_id(self, prefix="0-"):
        self._ids += 1
        return f"{prefix}{self._ids:012}"

    def new_person(self):
        name = f"p{len(self.people)}"
        self.people[name] = Person(name, self._gateways[len(self.people) % 2])
        self.workers.players[name] = Player(name, name)
        return self.people[name]

    def is_in(self, player, room):
        person = self.people.get(player)
        return person is not None and person.is_online and person.room == room

    def seat(self, person):
        """The person's seat in the room that their tab shows, if they have one."""
        room = self.rooms.get(person.room)
        index = room and room.seat_of(person.id)
        return None if index is None else room.seats[index]

    # What the workers tell.

    def on_load(self, subject):
        if not isinstance(subject, Room) or subject.record.phase != "ended":
            self.tell("on_confusion")

    def on_update(self, update):
        if isinstance(update, Snapshot):
            self.rooms[update.room] = update
            self.tell("on_room", update)
        elif isinstance(update, Moved):
            seat = self.rooms[update.room].seats[update.seat]
            seat.seq, seat.tally = update.seq, update.tally

    def on_result(self, result):
        self.tell("on_result", result)

    def on_entries(self, event, entries):
        copy = self.events.get(event) or self.events.setdefault(event, EventCopy(event))
        copy.take_entries(entries)
        copy.length = 1
        self.tell("on_event", copy, entries)

    def tell(self, news, *details):
        for check in self.checks:
            getattr(check, news)(*details)

    # What people do.

    def ask(self, person, kind, subject, *fields, **named):
        """Send a request, and return the answer."""
        return self.workers.send(kind(subject, person.origin, *fields, **named))

    def enter(self, person, kind, room, *fields):
        """Send a request whose answer is a room, and follow that room. Return whether it was."""
        answer = self.ask(person, kind, room, *fields)
        if isinstance(answer, Snapshot):
            self.follow(person, answer)
        return isinstance(answer, Snapshot)

    def follow(self, person, room):
        if room.room not in self.rooms:
            self.on_update(room)
        if person.room != room.room:
            self.leave(person)
        person.room = room.room
        self._report(person.gateway, room.room)
        self._send_moves(person)

    def leave(self, person):
        room, person.room = person.room, None
        if room is not None:
            person.left_at[room] = self.now
            self._report(person.gateway, room)
            self.workers.send(commands.Leave(room, None, person.id, person.gateway))

    def vanish(self, person, is_noticed=True):
        if person.is_online:
            person.is_online, person.left_at[person.room] = False, self.now
            if is_noticed and person.room is not None:
                self._report(person.gateway, person.room)

    def come_back(self, person):
        if not person.is_online and not person.is_deleted:
            person.is_online = True
            if person.room and not self.enter(person, commands.Join, person.room, person.named):
                person.room = None

    def play(self, person, count=None):
        """Go on towards the win, or with no `count` resign. Offline, the moves wait."""
        seat = self.seat(person)
        if seat is None or not seat.is_playing:
            return
        line = person.lines.setdefault(person.room, [])
        to_go = winning_line(self.rooms[person.room].deal)[len(line) :]
        if to_go and "resign" not in line:
            line += to_go[:count] if count else ["resign"]
        if person.is_online:
            self._send_moves(person)

    def delete(self, person):
        self.vanish(person)
        person.is_deleted, self.workers.players[person.id] = True, deleted(person.id)
        for subject in map(self.workers.subject, self.workers.in_memory):
            if isinstance(subject, Room) and person.id in subject.record.players:
                self.workers.send(commands.Refresh(subject.id, None, deleted(person.id)))
        self.tell("on_confusion")

    # What the machinery does.

    def kill_gateway(self, dead):
        """It says nothing more. Like any new process, the one in its place has a new name."""
        self._gateways[self._gateways.index(dead)] = successor = self.new_id("gateway-")
        for person in self.people.values():
            if person.gateway == dead:
                self.vanish(person, is_noticed=False)
                person.gateway = successor

    def settle(self):
        """Do all that is due by now, and then let the checks look."""
        workers = self.workers
        while True:
            workers.tick()
            workers.tell_events()
            oldest = next(iter(workers.pending), None)
            if oldest is None or self._effect_due_at(oldest) > self.now:
                break
            self.perform(oldest)
        self.tell("on_rest")

    def perform(self, effect_id):
        self.repeatable += self.workers.perform(effect_id)
        del self.repeatable[:-REMEMBERED_COMMANDS]

    def wait(self, ms):
        workers, until = self.workers, self.now + ms
        self.settle()
        while self.now < until:
            effects = map(self._effect_due_at, workers.pending)
            workers.now = min(until, self._reports_at, *workers.deadlines.values(), *effects)
            self.tell("on_time")
            if self.now == self._reports_at:
                self._report_all()
            self.settle()

    def outage(self, ms):
        """The workers are away for this long, and others then take over from the logs."""
        for subject in self.workers.in_memory:
            self.workers.forget(subject)
        self.workers.now = self.workers.resumed_at = self.now + ms
        self.tell("on_outage")
        self.workers.tick()
        self._report_all()

    def _effect_due_at(self, effect_id):
        return self.workers.pending[effect_id].since + LATE_MS * self.are_effects_slow

    def _send_moves(self, person):
        room, line = person.room, person.lines.get(person.room, [])
        for seq in range(person.acknowledged.get(room, 0) + 1, len(line) + 1):
            answer = self.ask(person, commands.Play, room, person.id, seq, line[seq - 1])
            if isinstance(answer, Failed):
                self.tell("on_refused_move", person, answer)
                del line[seq - 1 :]
                break
            person.acknowledged[room] = seq

    def _report_all(self):
        self._reports_at = self.now + REPORT_MS
        followed = {(p.gateway, p.room) for p in self.people.values() if p.is_online and p.room}
        for gateway, room_id in sorted(followed):
            self._report(gateway, room_id)

    def _report(self, gateway, room_id):
        room = self.rooms[room_id]
        if room.phase != "ended":
            here = [
                seat.player.id
                for seat in room.seats
                if self.is_in(seat.player.id, room_id)
                and self.people[seat.player.id].gateway == gateway
            ]
            self.workers.send(commands.Report(room_id, None, gateway, 2**40, sorted(here), 0))
