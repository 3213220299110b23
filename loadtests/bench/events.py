"""A live event with a crowd of entrants and spectators."""

import asyncio
import time
from dataclasses import dataclass, field
from random import Random
from statistics import mean
from time import perf_counter

import msgspec

from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player, Seen, until
from loadtests.bench.sockets import fetch_json
from loadtests.bench.traffic import Window, measure
from loadtests.support.lines import winning_line
from loadtests.support.stack import cellrace

SECONDS_A_MOVE = 3
ENTRANTS_A_SPECTATOR = 5
# These few play fast enough to win within a round, and time how soon the standings show it.
WINNERS = 20
WATCHED_BOARDS = 10
# Moves stop this long before a round's end, after which they would rightly be refused.
MARGIN_SECONDS = 1.0


class _Told(Seen, gc=False):
    """`you` is a seat in a `room`, and a line of the `standings`."""

    you: int | dict[str, object] | None = None  # type: ignore[assignment]
    paused: bool = False
    round: int | None = None
    round_starts_at: int | None = None


_decode = msgspec.msgpack.Decoder(_Told | list[_Told]).decode


class Follower(Player):
    """Follows the event as its page does."""

    def __init__(self, url: str, ledger: Ledger) -> None:
        super().__init__(url, ledger)
        self.event = _Told("event")
        self.own_line: dict[str, object] = {}
        self.received_bytes = 0
        self.dealt_at = 0.0

    def receive(self, frame: bytes) -> None:
        self.received_bytes += len(frame)
        decoded = _decode(frame)
        for seen in decoded if isinstance(decoded, list) else (decoded,):
            if seen.t == "standings":
                self.own_line = seen.you if isinstance(seen.you, dict) else {}
            elif seen.t == "event" and not seen.ref:
                self.event = seen
            elif seen.t in ("played", "progress"):
                # A round's end resigns the game, which is no answer to a move.
                if seen.seat == self.room.you and not self._sent_at:
                    self._v = seen.v
                elif seen.room == self.room.room:
                    self._see_move(seen)
            else:
                if seen.phase == "playing" and not self.dealt_at:
                    self.dealt_at = time.time()
                self._see_other(seen)


@dataclass
class Run:
    windows: list[Window] = field(default_factory=list)
    deal_seconds: list[float] = field(default_factory=list)
    win_seconds: list[float] = field(default_factory=list)
    bytes_a_second: list[float] = field(default_factory=list)

    @property
    def microseconds_a_move(self) -> float:
        return mean(window.microseconds_a_move() for window in self.windows)


async def event(*, entrants: int = 5000, rounds: int = 3, seconds: int = 40) -> list[Figure]:
    """Live rounds of so many seconds, and one round each with a tenth and two fifths as many."""
    large = await _run(entrants, rounds, seconds)
    middle = await _run(entrants * 2 // 5, 1, seconds // 2)
    small = await _run(entrants // 10, 1, seconds)
    latencies = [each for window in large.windows for each in window.latencies]
    sent, cost = mean(large.bytes_a_second), large.microseconds_a_move
    return [
        Figure("moves, all answered rightly", len(latencies)),
        Figure("acknowledgement: median", 1000 * traffic.quantile(latencies, 0.5), "ms"),
        Figure("acknowledgement: p99", 1000 * traffic.quantile(latencies, 0.99), "ms", 50),
        Figure(f"until the last of {entrants:,} has cards", max(large.deal_seconds), "s", 2.5),
        Figure("the same with two fifths as many", max(middle.deal_seconds), "s", 1),
        Figure("from a win to the standings: slowest", max(large.win_seconds), "s", 2),
        Figure("bytes to a player each second", sent),
        Figure("the same, against a tenth as many", sent / mean(small.bytes_a_second), "×", 1.5),
        Figure("CPU a move, with all that the event costs", cost, "µs"),
        Figure("the same, against a tenth as many", cost / small.microseconds_a_move, "×", 1.5),
    ]


async def _run(entrants: int, rounds: int, seconds: int) -> Run:
    ledger, run = Ledger(), Run()
    with cellrace() as stack:
        players = [Follower(stack.url, ledger) for _ in range(entrants)]
        spectators = [Follower(stack.url, ledger) for _ in range(entrants // ENTRANTS_A_SPECTATOR)]
        await traffic.for_each(players, Follower.sign_up)
        terms = {"title": "Load", "pace": "live", "deals": rounds, "time_limit": seconds}
        terms["delay"] = 0
        event_id = (await fetch_json(stack.url, "/api/events", terms, players[0].token))["event"]
        path = f"/api/events/{event_id}"
        await traffic.for_each(
            players, lambda each: fetch_json(each.url, f"{path}/entry", {}, each.token)
        )
        async with traffic.connected([*players, *spectators], sign_up=False) as crowd:
            await traffic.for_each(crowd, lambda each: each.ask(t="follow", event=event_id))
            await asyncio.to_thread(stack.wait_until_quiet)
            await fetch_json(stack.url, f"{path}/start", {}, players[0].token)
            for number in range(1, rounds + 1):
                await _deal(players, event_id, number, run)
                watching = asyncio.create_task(_watch(spectators, players[-WATCHED_BOARDS:]))
                before = sum(player.received_bytes for player in players)
                window = await measure(stack, ledger, _play(players, number, seconds, run))
                await watching
                sent = sum(player.received_bytes for player in players) - before
                run.windows.append(window)
                run.bytes_a_second.append(sent / entrants / window.seconds)
                cores = {part: round(used / window.seconds, 2) for part, used in window.cpu.items()}
                print(
                    f"{entrants} entrants, round {number}: dealt in {run.deal_seconds[-1]:.2f} s,",
                    f"p99 {window.milliseconds(0.99):.0f} ms, cores {cores}",
                )
            await until(lambda: players[-1].event.phase == "ended")
            await ledger.settle()
        standings = await fetch_json(stack.url, f"{path}/standings?limit={WINNERS}")
    wins = sum(entry["wins"] for entry in standings["entries"])
    if (standings["total"], wins) != (entrants, rounds * WINNERS):
        raise RuntimeError(f"the standings have {standings['total']} entrants and {wins} wins")
    return run


async def _deal(players: list[Follower], event_id: str, number: int, run: Run) -> None:
    """All ask for their game at once, as soon as the pause has begun."""
    await until(lambda: players[-1].event.round == number)
    for player in players:
        player.dealt_at = 0.0
    await asyncio.gather(*(player.enter(t="next", event=event_id) for player in players))
    await asyncio.gather(*(player.reach("playing") for player in players))
    starts_at = (players[-1].event.round_starts_at or 0) / 1000
    run.deal_seconds.append(max(player.dealt_at for player in players) - starts_at)


async def _watch(spectators: list[Follower], watched: list[Follower]) -> None:
    """Each spectator picks a board to follow, within the round's first seconds."""
    for index, spectator in enumerate(spectators):
        await spectator.enter(t="watch", room=watched[index % len(watched)].room.room)


async def _play(players: list[Follower], number: int, seconds: int, run: Run) -> None:
    line = await asyncio.to_thread(winning_line, players[0].room.deal or 0)
    for player in players:
        player.line = iter(line)
    starts_at = (players[-1].event.round_starts_at or 0) / 1000
    left = starts_at + seconds - MARGIN_SECONDS - time.time()
    others = Random(number).sample(players[WINNERS:], len(players) - WINNERS)

    async def win(index: int, player: Follower) -> None:
        gap = left * (0.4 + 0.4 * index / WINNERS) / len(line)
        for _ in line:
            await asyncio.sleep(gap)
            player.move()
        won_at = perf_counter()
        await until(lambda: player.own_line.get("wins") == number)
        run.win_seconds.append(perf_counter() - won_at)

    await asyncio.gather(
        traffic.in_turn([*others], len(others) / SECONDS_A_MOVE, left),
        *(win(*each) for each in enumerate(players[:WINNERS])),
    )
