"""The game workers, in memory: the real batch, cache and machines, with no Redis and no clock."""

import itertools
from types import SimpleNamespace
from typing import NamedTuple

from cellrace_game.partition import effect_work
from cellrace_game.partition.batch import Batch, needs_log
from cellrace_game.partition.cache import Cache
from cellrace_game.partition.match_queue import MatchQueue
from cellrace_game.partition.progress import Progress
from cellrace_game.room.state import COUNTDOWN_MS, Room
from cellrace_protocol.shapes import Player
from cellrace_store.schema import commands, effects
from cellrace_store.schema.event_log import encode_entries
from cellrace_store.schema.room_log import encode_move, encode_record
from cellrace_store.schema.updates import Answer
from tests.support.lines import winning_line

DRAWN_DEAL, DAILY_DEAL = 1, 617
BOT_MOVE_MS = 4000


class Pending(NamedTuple):
    effect: effects.Effect
    since: int


def run(coroutine):
    """Run a coroutine that never waits for anything outside itself."""
    try:
        while True:
            coroutine.send(None)
    except StopIteration as stop:
        return stop.value


class StoredDuels(dict):
    def __init__(self, clock):
        self._clock = clock

    async def change(self, duel_id, apply):
        duel = self[duel_id]
        duel.advance(self._clock.now())
        apply(duel, self._clock.now())
        return duel


class Workers:
    """Applies commands and keeps what a commit would store.

    The `observer` is told of each load, each update, each result and each event's new entries.
    """

    def __init__(self, now, observer):
        self.now = self.resumed_at = now
        self.commands = 0
        self.players = {}
        self.deadlines = {}
        self.pending = {}
        # The room of each player's daily attempt.
        self.attempts = {}
        self._stored = {}
        self._observer = observer
        self._effect_ids = map(str, itertools.count())
        store = SimpleNamespace(clock=SimpleNamespace(now=lambda: self.now), players=self)
        self.duels = store.duels = StoredDuels(store.clock)
        self._store = store
        self._cache = Cache(self, store, COUNTDOWN_MS, None)
        self._queue = MatchQueue()
        self._progress = Progress(store, SimpleNamespace(send=self._note_progress))
        self._progressed = []

    async def logs(self, ids):
        return [self._stored.get(each) for each in ids]

    async def named(self, ids):
        return {each: self.players.get(each) or Player(each, each) for each in ids}

    async def set_aside(self, what, log, cause):
        raise cause

    @property
    def in_memory(self):
        return sorted(self._cache.cached)

    def subject(self, subject_id):
        """The room or event, which is loaded from its log if need be."""
        if subject_id not in self._cache.cached and subject_id in self._stored:
            run(self._cache.load([subject_id]))
            self._observer.on_load(self._cache.cached[subject_id].subject)
        cached = self._cache.cached.get(subject_id)
        return cached and cached.subject

    def forget(self, subject_id):
        del self._cache.cached[subject_id]

    def send(self, command):
        """Apply one command, commit what it changed, and return its answer if it has one."""
        self.commands += 1
        if needs_log(command):
            self.subject(command.room)
        batch = Batch(
            self._cache, self._queue, self.pending, {}, self.players, False, self.resumed_at
        )
        batch.apply(command, self.now)
        for effect_id in batch.ended_effects:
            del self.pending[effect_id]
        for effect in batch.out.effects:
            self.pending[next(self._effect_ids)] = Pending(effect, self.now)
        for cached in batch.touched.values():
            self._commit(cached.subject)
        answer = None
        for _, _, update in batch.out.updates:
            if isinstance(update, Answer):
                answer = update.reply
            else:
                self._observer.on_update(update)
        for result in batch.out.results:
            self._observer.on_result(result)
        return answer

    def tick(self):
        while due := [subject for subject, at in self.deadlines.items() if at <= self.now]:
            before = self.deadlines[due[0]]
            self.send(commands.Tick(due[0], None))
            assert self.deadlines.get(due[0]) != before, "a deadline fires and does not move"

    def tell_events(self):
        """Send the progress of events' games that the rooms have gathered."""
        self._progress._tell_events(self.now)
        while self._progressed:
            self.send(self._progressed.pop())

    def perform(self, effect_id):
        """Do a pending effect's work. Return the commands that it sent, which may be repeated."""
        effect = self.pending[effect_id].effect
        sent = effect.commands if isinstance(effect, effects.Send) else []
        sent = [*sent, self._outcome(effect_id, effect)]
        for command in sent:
            self.send(command)
        return sent

    def _outcome(self, effect_id, effect):
        head = (effect.room, None, effect_id)
        match effect:
            case effects.Draw():
                return commands.Drawn(*head, DRAWN_DEAL)
            case effects.Script():
                line = enumerate(winning_line(effect.deal), 1)
                return commands.Scripted(
                    *head, effect.seat, [(n * BOT_MOVE_MS, m) for n, m in line]
                )
            case effects.Carry():
                return commands.Credit(effect.to, None, effect_id, effect.wins, effect.places)
            case effects.DealDuel() | effects.ReportDuel():
                return run(effect_work.perform(effect_id, effect, self._store, None))
            case effects.Claim():
                verdicts = {player: self._claim(player, effect.room) for player in effect.players}
                return commands.Claimed(*head, DAILY_DEAL, verdicts)
        return commands.Outcome(*head)

    def _claim(self, player, room):
        used_in = self.attempts.setdefault(player, room)
        if used_in == room:
            return "ranked", room
        return ("elsewhere", used_in) if self.is_attempting(player) else ("unranked", room)

    def is_attempting(self, player):
        room = self._observer.rooms.get(self.attempts.get(player))
        seat = room and room.seat_of(player)
        return room is not None and seat is not None and not room.seats[seat].has_ended

    def _note_progress(self, partition, command):
        self._progressed.append(command)

    def _commit(self, subject):
        if subject.deadline is None:
            self.deadlines.pop(subject.id, None)
        else:
            self.deadlines[subject.id] = subject.deadline
        if isinstance(subject, Room):
            if subject.is_changed:
                self._stored[subject.id] = encode_record(subject.record)
            elif subject.new_moves:
                self._stored[subject.id] += b"".join(map(encode_move, subject.new_moves))
            subject.is_changed, subject.new_moves = False, []
            self._progress.note(subject)
            if subject.record.phase == "ended":
                self._cache.put_away(subject)
        elif entries := subject.new_entries:
            self._stored[subject.id] = self._stored.get(subject.id, b"") + encode_entries(entries)
            subject.new_entries = []
            self._observer.on_entries(subject.id, entries)
