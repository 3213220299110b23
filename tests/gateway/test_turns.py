"""The loop is shared by time taken. A made-up clock stands for the time that each step takes."""

import asyncio

import pytest

from cellrace_gateway import turns
from cellrace_gateway.access.gates import Bounds, Gate
from cellrace_gateway.transport.intake import BYTES_A_TURN, Intake
from cellrace_protocol.errors import RequestError


@pytest.fixture
def work(monkeypatch):
    """`work(address, seconds, steps)` takes turns, and notes each step's address in `work.log`."""
    clock, shared = [0.0], []
    monkeypatch.setattr(turns, "thread_time", lambda: clock[0])

    async def work(address, seconds, steps=1):
        async def run():
            for _ in range(steps):
                clock[0] += seconds
                work.log.append(address)
                await asyncio.sleep(0)

        shared[:] = shared or [turns.Turns()]
        await shared[0].run(address, run)

    work.log = []
    return work


async def test_a_move_waits_for_one_long_step_and_not_for_all_that_are_ready(work):
    async def move():
        await asyncio.sleep(0)
        work.log.append("move")

    await asyncio.gather(*(work("noisy", 0.004) for _ in range(20)), move())
    assert work.log.index("move") == 1
    assert work.log.count("noisy") == 20


async def test_an_address_with_many_short_steps_is_not_held_back_by_one_with_long_ones(work):
    noisy = [work("noisy", 0.002) for _ in range(100)]
    await asyncio.gather(*noisy, *(work("school", 0.0001) for _ in range(100)))
    last = len(work.log) - work.log[::-1].index("school")
    assert work.log[:last].count("noisy") < 20


async def test_work_that_is_cancelled_while_it_awaits_its_turn_holds_up_no_other(work):
    tasks = [asyncio.create_task(work("noisy", 0.002, steps=3)) for _ in range(10)]
    await asyncio.sleep(0)
    for task in tasks[:9]:
        task.cancel()
    await asyncio.wait(tasks)
    assert [task.cancelled() for task in tasks] == [True] * 9 + [False]


async def test_a_gate_serves_addresses_in_turn_and_refuses_at_once_past_its_bounds():
    gate, served = Gate("jobs", Bounds(1, 3, 1, 5)), []

    async def job(address):
        try:
            async with gate.admit(address):
                await asyncio.sleep(0)
                served.append(address)
        except RequestError as error:
            served.append(f"{address} {error.code}")

    await asyncio.gather(*map(job, "aaaabcd"))
    assert served == ["a rate_limited", "d unavailable", "a", "b", "c", "a", "a"]


async def test_data_past_an_address_s_share_of_a_turn_is_handled_in_later_turns():
    intake, handled = Intake(), []
    assert intake.take("noisy", BYTES_A_TURN)
    for number in range(2):
        assert not intake.take("noisy", BYTES_A_TURN)
        intake.defer("noisy", BYTES_A_TURN, lambda number=number: handled.append(number))
    assert intake.take("racer", 60)
    for expected in [0], [0, 1]:
        await asyncio.sleep(0)
        assert handled == expected
