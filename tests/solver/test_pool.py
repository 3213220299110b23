import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cellrace_engine import replay
from cellrace_solver import pool as pool_module
from cellrace_solver import tasks
from cellrace_solver.pool import PoolBroken, PoolBusy, SolverPool


@pytest.fixture
async def pool(monkeypatch):
    monkeypatch.setattr(pool_module, "RESTART_PAUSE", 0.01)
    pool = SolverPool(processes=1, backlog=2)
    yield pool
    await pool.close()


async def queued(pool, function, *arguments):
    call = asyncio.create_task(pool.run(function, *arguments))
    await asyncio.sleep(0)
    return call


async def test_a_call_runs_in_a_child_of_low_priority_and_may_raise(pool):
    ((deal, line),) = await pool.run(tasks.prove, "freecell", [617])
    assert replay(deal, "freecell", line).status == "won"
    child = await pool.run(os.getpid)
    assert child != os.getpid()
    assert psutil.Process(child).nice() == min(psutil.Process().nice() + 10, 19)

    with pytest.raises(ValueError, match="no variant 'spider'"):
        await pool.run(tasks.shortest, "spider", 1, 1)
    assert await pool.run(len, bytes(3_000_000)) == 3_000_000
    assert await pool.run(os.getpid) == child


async def test_a_full_backlog_refuses_at_once_and_a_cancelled_call_makes_room(pool, tmp_path):
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    running = await queued(pool, Path.read_text, gate)
    dropped = await queued(pool, Path.touch, tmp_path / "dropped")
    waiting = await queued(pool, abs, -1)
    with pytest.raises(PoolBusy, match="3 searches"):
        await pool.run(abs, -2)

    dropped.cancel()
    await asyncio.wait([dropped])
    late = await queued(pool, abs, -3)
    await asyncio.to_thread(gate.write_text, "open")
    assert await asyncio.gather(running, waiting, late) == ["open", 1, 3]
    assert not (tmp_path / "dropped").exists()


async def test_players_take_turns_and_share_the_time_that_is_left(tmp_path):
    pool, gate, answered = SolverPool(), tmp_path / "gate", []
    os.mkfifo(gate)

    async def ask(player):
        answered.append((player, await pool.run_within(1000, player, float)))

    try:
        running = await queued(pool, Path.read_text, gate)
        asked = asyncio.gather(*map(ask, ["ann", "ann", "ann", "bob"]))
        await asyncio.to_thread(gate.write_text, "open")
        await asyncio.gather(running, asked)
        alone = await pool.run_within(1000, "bob", float)
        late = await pool.run_within(0, "bob", float)
    finally:
        await pool.close()
    assert [player for player, _ in answered] == ["ann", "bob", "ann", "ann"]
    assert 150 < answered[0][1] <= 250 < 900 < alone <= 1000
    assert late == 0


async def test_a_dead_child_fails_only_its_own_call_and_is_replaced(pool):
    child = await pool.run(os.getpid)
    fatal = await queued(pool, os.kill, child, signal.SIGKILL)
    waiting = await queued(pool, os.getpid)
    with pytest.raises(PoolBroken, match="died during the search"):
        await fatal
    assert await waiting != child
    assert not psutil.pid_exists(child)


async def test_a_child_that_cannot_start_fails_the_call(pool, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    with pytest.raises(PoolBroken, match="no solver process could take the call"):
        await pool.run(abs, -1)


async def test_closing_ends_the_child_and_fails_every_call(pool):
    child = await pool.run(os.getpid)
    calls = [await queued(pool, signal.pause) for _ in range(2)]
    await pool.close()
    assert not psutil.pid_exists(child)
    for call in (*calls, pool.run(abs, -1)):
        with pytest.raises(PoolBroken, match="closed"):
            await call


PARENT = """
import asyncio, os, signal
from cellrace_solver.pool import SolverPool

async def main():
    pool = SolverPool()
    print(await pool.run(os.getpid), flush=True)
    await pool.run(signal.pause)

asyncio.run(main())
"""


def test_a_child_does_not_outlive_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The child shares this pipe, so it ends only when both are gone.
        assert parent.communicate(timeout=60) == (b"", None)


@pytest.mark.parametrize(("processes", "backlog"), [(0, 1), (1, -1)])
def test_a_pool_needs_a_process_and_no_negative_backlog(processes, backlog):
    with pytest.raises(ValueError, match=f"not {processes} and {backlog}"):
        SolverPool(processes, backlog)
