"""The order of a worker's analysis. The solver is the real one, run in this process."""

import asyncio
from types import SimpleNamespace

import msgspec
import pytest

from cellrace_game.commentator import Commentator
from cellrace_solver.outlook import Outlook, carried, glance
from cellrace_store.partition.questions import Question
from cellrace_store.schema.updates import Update
from tests.support.lines import winning_line

ROOM = "0-222222222222"


class Desk:
    """A commentator, with the searches that it has made and the answers that it has sent."""

    def __init__(self):
        self.searches, self.answers = [], asyncio.Queue()
        self.idle = asyncio.Event()
        self.idle.set()
        connection = SimpleNamespace(
            channel_suffix="", unconfirmed=SimpleNamespace(send=self._send)
        )
        solver = SimpleNamespace(until_idle=self.idle.wait, run=self._run)
        self.commentator = Commentator(connection, solver)

    def ask(self, commands, first=None, gateway="g", seat=0):
        is_on_show = first is None
        first = len(commands) if is_on_show else first
        question = Question(gateway, ROOM, seat, "freecell", 617, commands, first, is_on_show)
        self.commentator.hear(msgspec.msgpack.encode(question))

    async def answered(self, count):
        async with asyncio.timeout(60):
            return [await self.answers.get() for _ in range(count)]

    def _send(self, call, on_reply, key):
        self.answers.put_nowait(msgspec.msgpack.decode(call[2], type=list[Update])[0])

    async def _run(self, task, *arguments):
        self.searches.append(arguments[2])
        return task(*arguments)


@pytest.fixture
async def desk():
    desk = Desk()
    running = asyncio.create_task(desk.commentator.run())
    yield desk
    running.cancel()


async def test_a_position_is_searched_once_for_all_gateways_seats_and_undos(desk):
    desk.ask(["83"])
    desk.ask(["83"], gateway="other")
    desk.ask(["83", "8a", "undo"], seat=1)
    assert len({answer.finding for answer in await desk.answered(3)}) == 1
    assert desk.searches == [("83",)]


async def test_behind_a_busy_solver_positions_are_skipped_and_earlier_ones_wait(desk):
    line = winning_line(617)
    desk.idle.clear()
    desk.ask(line[:1], first=0, seat=1)
    for seq in range(5):
        desk.ask(line[:seq])
        await asyncio.sleep(0)
    assert desk.searches == []
    desk.idle.set()
    assert [(each.seat, each.seq) for each in await desk.answered(3)] == [(0, 4), (1, 0), (1, 1)]


async def test_the_way_back_from_a_loss_is_found_even_if_its_positions_were_skipped(desk):
    desk.ask(["3c", "8a", "4b"])
    [answer] = await desk.answered(1)
    assert (answer.finding.verdict, answer.finding.undos) == ("lost", 3)


def test_following_the_known_win_lowers_the_count_at_every_move():
    path, outlook = (), glance("freecell", 24, (), Outlook("unknown"))
    while outlook.line:
        before, move = len(outlook.line), outlook.line[:1]
        path += move
        outlook = glance("freecell", 24, path, carried(outlook, move))
        assert len(outlook.line) < before
    assert outlook == Outlook("winnable", ())
