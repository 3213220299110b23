"""Drives one room as a worker would, with no Redis and with time given by the test."""

import msgspec

from cellrace_game.room import dispatch, opening, timing
from cellrace_game.room.changes import Output
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store.keys import PartitionKeys
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.schema import commands
from cellrace_store.schema.room_log import Rules, decode_log
from cellrace_store.schema.updates import Answer, Update

ROOM, ORIGIN = "0-room", ("gateway", 1)
NOON = 1_900_000_000_000 // 86_400_000 * 86_400_000 + 43_200_000


def person(name):
    return commands.Person(name, name)


def published(out):
    messages = out.publications()[1::2]
    return [e for data in messages for e in msgspec.msgpack.decode(data, type=list[Update])]


class Table:
    def __init__(self, mode="race", source="chosen", players="a", now=NOON, rules=None, **extra):
        self.now, self.log, self.effects, self.events = now, b"", [], []
        rules = rules or (Rules(8, 900) if mode == "race" else Rules())
        deal = None if source == "daily" else 1
        people = [person(name) for name in players]
        create = commands.Create(
            ROOM, ORIGIN, people, mode, "freecell", source, deal, rules, **extra
        )
        out = Output(PartitionKeys(0))
        self.room = opening.create(create, now, out)
        self.room.deadline = timing.next_deadline(self.room)
        self._commit(out)

    def send(self, kind, *fields):
        """Apply a command, and return its answer if it has one."""
        out = Output(PartitionKeys(0))
        dispatch.handle(self.room, kind(ROOM, ORIGIN, *fields), self.now, out)
        return self._commit(out)

    def wait(self, ms):
        self.now += ms
        self.send(commands.Tick)

    def count_down(self, guests):
        for name in guests:
            self.send(commands.Join, person(name))
        for seat in self.room.people:
            self.send(commands.Ready, seat.player.id)
        return self

    def start(self, guests="b"):
        self.count_down(guests).wait(3000)
        return self

    def play(self, name, moves):
        for move in moves:
            seq = self.room.seats[self.room.seat_of(name)].seq + 1
            answer = self.send(commands.Play, name, seq, move, True)
        return answer

    def state(self):
        return self.room.snapshot(self.now, full=True)

    def reloaded(self):
        record = decode_log(self.log)
        names = {seat.player: Player(seat.player, seat.player) for seat in record.seats}
        room = Room.replayed(ROOM, record, names, self.now)
        room.deadline = timing.next_deadline(room)
        return room

    def _commit(self, out):
        self.room.store(self.now, Lifetimes(), out)
        if out.written_keys:
            at = out.operations.index("set")
            self.log, self.lifetime = out.operations[at + 1 : at + 3]
        self.log += b"".join(out.appended)
        self.effects += out.effects
        events = published(out)
        self.events += [event for event in events if not isinstance(event, Answer)]
        return next((event.reply for event in events if isinstance(event, Answer)), None)
