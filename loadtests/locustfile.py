"""Locust users who play real games. `python -m loadtests.scenario` runs them on a new server."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import gevent
from gevent.pool import Group
from locust import FastHttpUser, between, events, task

from cellrace_engine import Game
from cellrace_protocol import messages, requests
from cellrace_solver import warm_up
from loadtests.support.lines import winning_line
from loadtests.visitor import PATIENCE_SECONDS, GaveUp, Visitor, expect, timed

UNDO_CHANCE = 0.03
RESIGN_CHANCE = 0.003
WATCHED_MOVES = 60
RUSH_SECONDS = 10
# A midnight further off than this is not waited for.
LONGEST_WAIT_SECONDS = 300
EVENT = {"title": "Locust", "pace": "live", "deals": 3, "pause": 5, "listed": True}
# An event starts when its maker would have thought of this many moves.
MOVES_TO_GATHER = 10


@events.init_command_line_parser.add_listener  # type: ignore[untyped-decorator]
def add_options(parser: Any) -> None:
    parser.add_argument("--think", type=float, default=2, help="Mean seconds between two moves")


@events.init.add_listener  # type: ignore[untyped-decorator]
def load_solver(**_: object) -> None:
    """Otherwise the first search would stop every user for a second."""
    warm_up()


class Person(FastHttpUser):
    abstract = True
    host = "http://127.0.0.1:8000"
    wait_time = between(0.5, 3)

    @property
    def think(self) -> float:
        assert self.environment.parsed_options is not None
        return float(self.environment.parsed_options.think)

    def call(self, method: str, path: str, name: str | None = None, **options: Any) -> Any:
        response = self.client.request(method, path, name=name, **options)
        if not 200 <= response.status_code < 300:
            raise GaveUp
        return response.json()

    def sign_up(self) -> str:
        return str(self.call("POST", "/api/players", json={})["token"])

    @contextmanager
    def visit(self, token: str | None) -> Iterator[Visitor]:
        visitor = Visitor(self.environment)
        try:
            visitor.connect(self.host, token)
            yield visitor
        finally:
            visitor.close()

    def play_out(self, visitor: Visitor) -> Game:
        """Play towards the win, now and then taking a move back or giving up."""
        visitor.reach("playing")
        assert visitor.room.deal is not None
        game = Game(visitor.room.deal)
        for seq, move in enumerate(_as_a_person(winning_line(game.deal)), 1):
            gevent.sleep(self.think * random.uniform(0.2, 1.8))
            visitor.play(game, seq, move)
        return game

    def play_daily(self, visitor: Visitor) -> None:
        daily = requests.Create("solo", deal="daily")
        first = visitor.ask(daily, messages.Room, lambda room: room.seats[0].ranked)
        # As after a reload: the attempt is resumed, and no second one begins.
        visitor.ask(daily, messages.Room, lambda room: room.room == first.room)
        self.play_out(visitor)
        visitor.reach("ended")
        self.call("GET", f"/api/daily/{first.day}/leaderboard", "/api/daily/{day}/leaderboard")


def _as_a_person(line: tuple[str, ...]) -> Iterator[str]:
    for move in line[:-1]:
        if random.random() < RESIGN_CHANCE:
            yield "resign"
            return
        yield from (move, "undo", move) if random.random() < UNDO_CHANCE else (move,)
    yield line[-1]


class DailyPlayer(Person):
    """A newcomer who plays today's deal and looks at the leaderboard."""

    weight = 5

    @task
    def play(self) -> None:
        with suppress(GaveUp), self.visit(self.sign_up()) as visitor:
            self.call("GET", "/api/daily")
            self.play_daily(visitor)


class RacingPair(Person):
    """Two friends who race a drawn deal in a listed room, and then a rematch."""

    weight = 2

    @task
    def race(self) -> None:
        with (
            suppress(GaveUp),
            self.visit(self.sign_up()) as host,
            self.visit(self.sign_up()) as rival,
        ):
            room = host.ask(requests.Create("race", listed=True), messages.Room).room
            rival.ask(requests.Join(room), messages.Room, lambda joined: joined.you == 1)
            self.run_race(host, rival)
            rematch = host.ask(requests.Rematch(room), messages.Room).room
            host.leave(room)
            rival.ask(requests.Rematch(room), messages.Room, lambda new: new.room == rematch)
            rival.leave(room)
            self.run_race(host, rival)

    def run_race(self, *racers: Visitor) -> None:
        def finishes(racer: Visitor) -> bool:
            with suppress(GaveUp):
                racer.ask(requests.Ready(racer.room.room), messages.Room)
                self.play_out(racer)
                return True
            return False

        group = Group()
        try:
            if not all(group.map(finishes, racers)):
                raise GaveUp
        finally:
            group.kill()
        for racer in racers:
            racer.reach("ended")


class EventPlayer(Person):
    """Enters the live event that is coming or in its first round, or else makes one."""

    weight = 3

    @task
    def play(self) -> None:
        with suppress(GaveUp), self.visit(token := self.sign_up()) as visitor:
            headers = {"Authorization": f"Bearer {token}"}
            event = visitor.ask(requests.Follow(self.choose(visitor, headers)), messages.Event)
            path, name = f"/api/events/{event.event}", "/api/events/{id}"
            self.call("POST", f"{path}/entry", f"{name}/entry", headers=headers)
            scores, played = {}, 0
            while played < event.rounds:
                self.wait_until_after(visitor, played)
                room = visitor.ask(requests.Next(event.event), messages.Room)
                played, scores[room.room] = room.round, self.play_out(visitor).score
            self.wait_until_after(visitor, played)
            own = self.call("GET", f"{path}/standings", f"{name}/standings", headers=headers)["you"]
            with timed(self.environment, "own standing"):
                shown = {game["room"]: game["tally"]["score"] for game in own["games"] if game}
                expect(shown == scores, "the standings have other games than were played")

    def choose(self, visitor: Visitor, headers: dict[str, str]) -> str:
        for event in self.call("GET", "/api/events")["events"]:
            if event["title"] == EVENT["title"] and (event["round"] or 1) == 1:
                return str(event["event"])
        now = visitor.ask(requests.Ping(), messages.Pong).now
        terms = EVENT | {"starts_at": now + round(1000 * MOVES_TO_GATHER * self.think)}
        return str(self.call("POST", "/api/events", json=terms, headers=headers)["event"])

    def wait_until_after(self, visitor: Visitor, round_: int) -> None:
        """Until the next round's pause begins, or the event ends. Round 0 is the wait for it."""
        longest = visitor.event.time_limit if round_ else MOVES_TO_GATHER * self.think
        visitor.wait_for(
            "the next round",
            lambda: (visitor.event.round or 0) > round_ or visitor.event.phase == "ended",
            longest + PATIENCE_SECONDS,
        )


class Spectator(Person):
    """Somebody with no identity who watches one of the best listed races for a while."""

    weight = 2

    @task
    def watch(self) -> None:
        with suppress(GaveUp):
            if rooms := self.call("GET", "/api/rooms")["rooms"]:
                with self.visit(None) as visitor:
                    visitor.ask(requests.Watch(random.choice(rooms[:3])["room"]), messages.Room)
                    visitor.follow(
                        WATCHED_MOVES * self.think, lambda: visitor.room.phase == "ended"
                    )
                    visitor.check_in_step()


class MidnightPlayer(Person):
    """Waits on the page for the new day, and starts its deal in the first ten seconds."""

    weight = 1

    @task
    def rush(self) -> None:
        with suppress(GaveUp), self.visit(self.sign_up()) as visitor:
            midnight = self.call("GET", "/api/daily")["ends_at"]
            wait = (midnight - visitor.ask(requests.Ping(), messages.Pong).now) / 1000
            if wait < LONGEST_WAIT_SECONDS:
                gevent.sleep(wait + random.uniform(0, RUSH_SECONDS))
            self.play_daily(visitor)
