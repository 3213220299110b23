"""Drives one room as a worker would, with no Redis and with time given by the test."""

from cellrace_engine import replay
from cellrace_game.changes import Changes
from cellrace_game.room import dispatch, opening, timing
from cellrace_game.room.state import COUNTDOWN_MS, Room
from cellrace_protocol.shapes import Player
from cellrace_store.schema import commands
from cellrace_store.schema.purposes import Race
from cellrace_store.schema.room_log import Rules, decode_log, encode_record
from cellrace_store.schema.updates import Answer

ROOM, GATEWAY = "0-room", "gateway"
ORIGIN = (GATEWAY, 1)
NOON = 1_900_000_000_000 // 86_400_000 * 86_400_000 + 43_200_000


def person(name):
    return commands.Person(name, name)


class Table:
    """`changes` gathers all that the room has handed back."""

    def __init__(self, purpose=None, source="chosen", players="a", now=NOON, rules=None, **extra):
        self.now, self.changes, self.made = now, Changes(), None
        purpose = purpose or Race()
        rules = rules or (Rules(8, 900) if purpose.mode == "race" else Rules())
        deal = 1 if source == "chosen" else None
        people = [person(name) for name in players]
        command = commands.Open(
            ROOM, ORIGIN, people, purpose, "freecell", source, deal, rules, **extra
        )
        self.room = opening.open_room(command, now, self.changes, COUNTDOWN_MS)
        self.room.deadline = timing.next_deadline(self.room)

    def send(self, kind, *fields, **named):
        """Apply a command, and return its answer if it has one."""
        told = len(self.changes.updates)
        command = kind(self.room.id, ORIGIN, *fields, **named)
        self.made = dispatch.handle(self.room, command, self.now, self.changes)
        updates = (update for _, _, update in self.changes.updates[told:])
        return next((update.reply for update in updates if isinstance(update, Answer)), None)

    def wait(self, ms):
        self.now += ms
        self.send(commands.Tick)

    def report(self, players, gateway=GATEWAY):
        self.send(commands.Report, gateway, self.room.record.v, list(players), 0)

    def join(self, guests):
        for name in guests:
            self.send(commands.Join, person(name))
        return self

    def count_down(self, guests):
        for seat in self.join(guests).room.people:
            self.send(commands.Ready, seat.player.id)
        return self

    def start(self, guests="b"):
        self.count_down(guests).wait(COUNTDOWN_MS)
        return self

    def play(self, name, moves):
        for move in moves:
            seq = self.room.seats[self.room.seat_of(name)].seq + 1
            answer = self.send(commands.Play, name, seq, move, True)
        return answer

    def rematch(self, name):
        """Go on to the next room of the series."""
        self.send(commands.Rematch, person(name), f"{self.room.id}+", 1, "chosen")
        self.room = self.made
        self.room.deadline = timing.next_deadline(self.room)
        return self

    def state(self):
        return self.room.snapshot(self.now, full=True)

    def seated(self):
        return "".join(seat.player.id for seat in self.room.seats)

    def effects(self, kind):
        return [effect for effect in self.changes.effects if isinstance(effect, kind)]

    def reloaded(self):
        """The room as another worker would have it after a takeover."""
        record = decode_log(encode_record(self.room.record))
        games = [
            replay(record.deal, record.variant, seat.commands)
            if record.is_dealt and not seat.final
            else None
            for seat in record.seats
        ]
        room = Room(self.room.id, record, self.now)
        room.restore({player: Player(player, player) for player in record.players}, games)
        room.deadline = timing.next_deadline(room)
        return room
