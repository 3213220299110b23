"""Answers gateways' questions about the positions that their spectators see.

Present positions come first, then those of them that need a closer look, and then games' earlier
positions. A seat's newer question replaces its older one, so under load positions are skipped.
"""

import asyncio
import logging
import time
from contextlib import suppress

import msgspec

from cellrace_game.outlooks import Outlooks, Position
from cellrace_protocol.bodies.study import Finding
from cellrace_solver.outlook import Outlook, path_after
from cellrace_solver.pool import PoolBroken, PoolBusy, SolverPool
from cellrace_store.partition.questions import Question, answer, decode_question
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.updates import Analysed

WAITING_QUESTIONS = 2048
# A gateway that still has a spectator asks again sooner than this.
FORGET_SECONDS = 3.0

logger = logging.getLogger(__name__)


class _Queue:
    """Each seat of each gateway has one place in it, which a newer question takes over."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[str, str, int], tuple[Question, float]] = {}

    def put(self, question: Question, asked_at: float) -> None:
        if len(self._waiting) < WAITING_QUESTIONS or _asker(question) in self._waiting:
            self._waiting[_asker(question)] = question, asked_at

    def put_back(self, question: Question, asked_at: float) -> None:
        """Let the rest of a question wait for another turn, unless a newer one has come."""
        self._waiting.setdefault(_asker(question), (question, asked_at))

    def drop(self, question: Question) -> None:
        self._waiting.pop(_asker(question), None)

    def take(self) -> tuple[Question, float] | None:
        while self._waiting:
            question, asked_at = self._waiting.pop(next(iter(self._waiting)))
            if time.monotonic() - asked_at < FORGET_SECONDS:
                return question, asked_at
        return None


class Commentator:
    def __init__(self, connection: Connection, solver: SolverPool) -> None:
        self._connection = connection
        self._solver = solver
        self._outlooks = Outlooks(solver)
        self._present, self._doubtful, self._earlier = _Queue(), _Queue(), _Queue()
        self._asked = asyncio.Event()

    def hear(self, message: bytes) -> None:
        try:
            question = decode_question(message)
        except (msgspec.DecodeError, UnicodeError) as error:
            logger.error("Dropped an unreadable question: %s", error)
            return
        (self._present if question.is_on_show else self._earlier).put(question, time.monotonic())
        self._asked.set()

    async def run(self) -> None:
        while True:
            await self._asked.wait()
            # The question is chosen after the wait for the solver, so that it is the newest.
            await self._solver.until_idle()
            try:
                with suppress(PoolBusy, PoolBroken):
                    await self._answer_next()
            except Exception:
                logger.exception("An analysis failed")
            # Answers that are known take no wait, and a run of them must not hold up moves.
            await asyncio.sleep(0)

    async def _answer_next(self) -> None:
        if taken := self._present.take():
            question, asked_at = taken
            self._doubtful.drop(question)
            if outlook := await self._outlooks.at_a_glance(_position(question)):
                self._answer(question, outlook)
            else:
                self._doubtful.put(question, asked_at)
        elif taken := self._doubtful.take() or self._earlier.take():
            question, asked_at = taken
            self._answer(question, await self._outlooks.settled(_position(question)))
            if question.first < len(question.commands):
                question.first += 1
                self._earlier.put_back(question, asked_at)
        else:
            self._asked.clear()

    def _answer(self, question: Question, outlook: Outlook) -> None:
        to_go = None if outlook.line is None else len(outlook.line)
        finding = Finding(outlook.verdict, to_go, outlook.undos)
        analysed = Analysed(question.room, question.seat, question.first, finding)
        answer(self._connection, question, analysed)


def _asker(question: Question) -> tuple[str, str, int]:
    return question.gateway, question.room, question.seat


def _position(question: Question) -> Position:
    path = path_after((), question.commands[: question.first])
    return Position(question.variant, question.deal, path)
