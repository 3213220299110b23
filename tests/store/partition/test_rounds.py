"""Commits on one node keep in step, and nothing can stop them for good."""

import asyncio
import time

import pytest
import uvloop

from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition import rounds as module
from cellrace_store.partition.rounds import Rounds


async def turns():
    for _ in range(10):
        await asyncio.sleep(0)


async def next_round(rounds):
    async with asyncio.timeout(10):
        await rounds.wait()


async def test_the_next_round_waits_for_every_commit_of_this_one(monkeypatch):
    monkeypatch.setattr(module, "LONGEST_ROUND", 60)
    rounds, first, second = Rounds(), asyncio.Future(), asyncio.Future()
    joined = asyncio.gather(rounds.join(first), rounds.join(second))
    await turns()
    waiting = asyncio.create_task(next_round(rounds))
    first.set_result(1)
    await asyncio.sleep(0.02)
    assert not waiting.done()
    second.set_result(2)
    assert await joined == [1, 2]
    await waiting


async def test_a_stuck_commit_is_left_behind():
    rounds, stuck = Rounds(), asyncio.Future()
    joined = asyncio.create_task(rounds.join(stuck))
    await turns()
    await next_round(rounds)
    assert await rounds.join(asyncio.sleep(0.001, "later")) == "later"
    await next_round(rounds)
    stuck.set_result("at last")
    assert await joined == "at last"


async def test_a_failed_commit_ends_its_round(monkeypatch):
    monkeypatch.setattr(module, "LONGEST_ROUND", 60)
    rounds, failed = Rounds(), asyncio.Future()
    failed.set_exception(StoreUnavailable("away"))
    with pytest.raises(StoreUnavailable):
        await rounds.join(failed)
    await turns()
    await next_round(rounds)


def test_rounds_go_on_after_the_process_has_paused_as_one_began():
    """uvloop runs the timers that are due before the callbacks that were asked for first."""

    async def pause():
        time.sleep(1.5 * module.LONGEST_ROUND)

    async def commit_twice():
        rounds = Rounds()
        first, _ = await asyncio.gather(rounds.join(asyncio.sleep(0.001, 1)), pause())
        await next_round(rounds)
        return first, await rounds.join(asyncio.sleep(0.001, 2))

    assert uvloop.run(commit_twice()) == (1, 2)
