"""How soon everyone plays again after their gateway is restarted."""

import asyncio
from collections import Counter
from collections.abc import Callable
from time import perf_counter

import psutil

from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import PATIENCE_SECONDS, Ledger, Player
from loadtests.bench.returning import Returning, ReturningPage
from loadtests.bench.soak import SECONDS_A_MOVE
from loadtests.support.processes import free_port, service
from loadtests.support.stack import Stack, cellrace

MOST_SECONDS = 5


async def restart(*, players: int = 5000) -> list[Figure]:
    """Racers reconnect and move: half of them as the page does, and half as the Python client."""
    return [*await _killed(players), *await _stopped(players)]


async def _killed(players: int) -> list[Figure]:
    """`cellrace serve` keeps the port open, and starts another gateway."""
    with cellrace() as stack:
        (gateway,) = stack.processes()["gateway"]
        return await _outage(
            "killed",
            stack,
            stack.url,
            players,
            gateway.kill,
            lambda: stack.processes()["gateway"][0],
        )


async def _stopped(players: int) -> list[Figure]:
    """A host stops `cellrace gateway` and starts it again, and its port is closed meanwhile."""
    with cellrace() as stack:
        settings = {"port": free_port(), "archive": stack.archive_url, "rate_limits": "off"}
        log = stack.folder / "gateway.log"
        with service("gateway", stack.redis_url, log, **settings) as gateway:

            def stop_and_start() -> None:
                gateway.stop()
                gateway.start()

            url = gateway.announced_url("Serving ")
            figures = await _outage(
                "stopped",
                stack,
                url,
                players,
                stop_and_start,
                lambda: psutil.Process(gateway.popen.pid),
            )
        if "Traceback" in log.read_text():
            raise RuntimeError(f"the gateway logged a fault:\n{log.read_text()[-8000:]}")
        return figures


async def _outage(
    name: str,
    stack: Stack,
    url: str,
    players: int,
    cause: Callable[[], None],
    new_gateway: Callable[[], psutil.Process],
) -> list[Figure]:
    ledger, back_at = Ledger(), []
    crowd = [(Returning, ReturningPage)[index % 2](url, ledger) for index in range(players)]

    async def play_again(player: Returning) -> None:
        await player.come_back()
        player.on_played = note_return
        move_on(player)

    def note_return(player: Player) -> None:
        back_at.append(perf_counter())
        player.on_played = None

    def move_on(player: Player) -> None:
        """Those who are back keep playing until all are."""
        if len(back_at) < players:
            player.move()
            asyncio.get_running_loop().call_later(SECONDS_A_MOVE, move_on, player)

    async with traffic.connected(crowd):
        await traffic.start_endless_races(crowd)
        await asyncio.to_thread(stack.wait_until_quiet)
        before = stack.cpu_seconds()
        async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as tasks:
            for player in crowd:
                tasks.create_task(play_again(player))
            await asyncio.sleep(0)
            began = perf_counter()
            await asyncio.to_thread(cause)
        await ledger.settle()
        after = stack.cpu_seconds()
        cpu = {part: after[part] - before[part] for part in ("game", "redis")}
        cpu["the new gateway"] = sum(new_gateway().cpu_times()[:2])
    setbacks = sum((player.setbacks for player in crowd), Counter[str]())
    if setbacks:
        print(f"{name}:", dict(setbacks))
    return [
        Figure(f"{name}: until the first has moved", min(back_at) - began, "s"),
        Figure(f"{name}: until the last has moved", max(back_at) - began, "s", MOST_SECONDS),
        Figure(f"{name}: reconnects that timed out or failed", setbacks.total(), most=0),
        *(Figure(f"{name}: CPU of {part}", seconds, "s") for part, seconds in cpu.items()),
    ]
