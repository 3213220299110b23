"""Works out again the tracked answers whose topics have changed, and sends those that differ."""

import asyncio
import time
from collections import OrderedDict
from dataclasses import dataclass
from functools import partial

from starlette.types import Scope

from cellrace_gateway.changes import Watch
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.tracked.answers import Answer, Answers, Question
from cellrace_gateway.turns import FairQueue
from cellrace_protocol.shapes import Ref

# One answer is worked out at most this often.
GAP_SECONDS = 1.0
ANSWERS_AT_ONCE = 16
VIEWERS_A_SLICE = 40
# An announcement can be lost, so the answers that are oldest are worked out again, slowly.
SWEEP_SECONDS = 0.25
SWEPT_AGE_SECONDS = 30.0


@dataclass(slots=True)
class _Viewer:
    scope: Scope
    # The hash of what the viewer was last sent. It is None until the first answer has gone.
    sent: int | None = None


class _Tracker:
    """All who ask one question. `version` rises whenever their answer may have changed."""

    __slots__ = ("is_due", "is_running", "question", "ran_at", "version", "viewers", "watch")

    def __init__(self, question: Question) -> None:
        self.question = question
        self.viewers: dict[Client, _Viewer] = {}
        self.watch: Watch | None = None
        self.version = 0
        self.ran_at = time.monotonic()
        self.is_due = self.is_running = False


class _Lane:
    """Some trackers, with the one that has gone longest without an update first."""

    def __init__(self) -> None:
        self.trackers: OrderedDict[Question, _Tracker] = OrderedDict()
        self.due = FairQueue[_Tracker]()
        self.has_due = asyncio.Event()


class Trackers:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._answers = Answers()
        # An answer that a crowd shares never waits behind thousands of players' own.
        self._public, self._own = _Lane(), _Lane()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            for lane in (self._public, self._own):
                for _ in range(ANSWERS_AT_ONCE):
                    jobs.create_task(self._serve(lane))
            jobs.create_task(self._sweep())

    async def add(self, question: Question, client: Client, scope: Scope, ref: Ref) -> None:
        """Send the answer now, and from then on whenever it has changed."""
        trackers = self._lane(question).trackers
        tracker = trackers.get(question) or trackers.setdefault(question, _Tracker(question))
        viewer = tracker.viewers[client] = _Viewer(scope)
        version, is_current = tracker.version, not (tracker.is_due or tracker.is_running)
        # Only the first viewer's watch is kept, since all of them read the same.
        watch = Watch(self._gateway.changes, partial(self._outdate, tracker))
        tracker.watch = tracker.watch or watch
        try:
            with watch.reading():
                answer = await self._answers.work_out(question, client, scope)
            data = answer.encoded(client.codec, ref)
            while not self._gateway.unsent.send(client, data):
                # The answer is dropped, or sockets that do not read would each keep one.
                del answer, data
                await asyncio.sleep(GAP_SECONDS)
                answer = await self._answers.work_out(question, client, scope)
                data, is_current = answer.encoded(client.codec, ref), False
        except asyncio.CancelledError:
            # The viewers who stay must not be left with a watch that is only half filled.
            self._outdate(tracker)
            raise
        finally:
            if watch is not tracker.watch:
                watch.release()
        viewer.sent = hash(answer.encoded(client.codec))
        others = (each for other, each in tracker.viewers.items() if other.codec is client.codec)
        is_alike = next(others, viewer).sent == viewer.sent
        if not (is_current and is_alike and version == tracker.version):
            self._outdate(tracker)

    def remove(self, question: Question, client: Client) -> None:
        trackers = self._lane(question).trackers
        tracker = trackers[question]
        del tracker.viewers[client]
        if not tracker.viewers:
            del trackers[question]
            if tracker.watch:
                tracker.watch.release()

    def _lane(self, question: Question) -> _Lane:
        return self._own if question.token else self._public

    def _outdate(self, tracker: _Tracker) -> None:
        tracker.version += 1
        if not tracker.is_due:
            tracker.is_due = True
            if not tracker.is_running:
                self._queue(tracker)

    def _queue(self, tracker: _Tracker) -> None:
        if tracker.viewers:
            lane = self._lane(tracker.question)
            lane.due.put(next(iter(tracker.viewers)).address, tracker)
            lane.has_due.set()

    async def _serve(self, lane: _Lane) -> None:
        loop = asyncio.get_running_loop()
        while True:
            while not lane.due:
                lane.has_due.clear()
                await lane.has_due.wait()
            tracker = lane.due.take()
            if (early := tracker.ran_at + GAP_SECONDS - time.monotonic()) > 0:
                loop.call_later(early + 0.001, self._queue, tracker)
            elif tracker.viewers:
                address = next(iter(tracker.viewers)).address
                lane.due.charge(address, 1)
                await self._gateway.turns.run(address, partial(self._update, lane, tracker))

    async def _update(self, lane: _Lane, tracker: _Tracker) -> None:
        if not tracker.viewers:
            return
        lane.trackers.move_to_end(tracker.question)
        tracker.is_due, tracker.is_running, tracker.ran_at = False, True, time.monotonic()
        tracker.version += 1
        if tracker.watch:
            tracker.watch.release()
        tracker.watch = Watch(self._gateway.changes, partial(self._outdate, tracker))
        client, viewer = next(iter(tracker.viewers.items()))
        with tracker.watch.reading():
            answer = await self._answers.work_out(tracker.question, client, viewer.scope)
        await self._send(tracker, answer)
        tracker.is_running = False
        if tracker.is_due:
            self._queue(tracker)

    async def _send(self, tracker: _Tracker, answer: Answer) -> None:
        sent = 0
        for client, viewer in list(tracker.viewers.items()):
            data = answer.encoded(client.codec)
            if viewer.sent in (None, hash(data)) or tracker.viewers.get(client) is not viewer:
                continue
            if self._gateway.unsent.send(client, data):
                viewer.sent = hash(data)
            else:
                self._outdate(tracker)
            # A large answer counts as several viewers.
            if (sent := sent + 1 + len(data) // 16_384) >= VIEWERS_A_SLICE:
                sent = 0
                await asyncio.sleep(0)

    async def _sweep(self) -> None:
        """Midnight, a day's close and a lost subscription may change any answer."""
        gateway, lanes = self._gateway, (self._public, self._own)
        known = None
        while True:
            now = (gateway.store.clock.open_days(), gateway.workers.subscriptions_made)
            if now != known:
                known = now
                everyone = [tracker for lane in lanes for tracker in lane.trackers.values()]
                for count, tracker in enumerate(everyone, 1):
                    self._outdate(tracker)
                    if count % 500 == 0:
                        await asyncio.sleep(0)
            for lane in lanes:
                oldest = next(iter(lane.trackers.values()), None)
                if oldest and oldest.ran_at < time.monotonic() - SWEPT_AGE_SECONDS:
                    self._outdate(oldest)
            await asyncio.sleep(SWEEP_SECONDS)
