"""What a first-time visitor's page sends, from the link to the end of the visit."""

import asyncio
import random
import secrets
from collections.abc import Iterator

import msgspec

from cellrace_engine import Game
from loadtests.visits.tab import ANSWER_SECONDS, Tab

UNDO_CHANCE = 0.03
RESIGN_CHANCE = 0.003
# People's other waits are measured in the moves that they could have thought of meanwhile.
MOVES_TO_TYPE_A_NAME = 1
MOVES_TO_READ = 3
MOVES_TO_WATCH = 60
# The longest countdown, with the time for an answer.
CARDS_SECONDS = 15.0
LOBBY_SECONDS = 30.0
# No wait for others is longer: an event's round or a race has this limit at most.
LONGEST_GAME_SECONDS = 900
# Moves stop this long before a round's end, after which they would rightly be refused.
MARGIN_SECONDS = 1.0
SPREAD_SECONDS_AN_ENTRANT = 0.002
DEALT = ("playing", "ended")
# An event with more entrants than this shows its tables only on request.
CROWD = 100
ENTRIES = "/api/me/entries"
# A page tracks who waits for a race, and who has challenged its player, unless a game is on.
SEEKS, CHALLENGES = "/api/seeks", "/api/me/challenges"


async def home(tab: Tab) -> None:
    """Look at the home page, whose panels stay live."""
    await tab.load("/")
    day = (await tab.call("GET", "/api/daily"))["day"]
    tab.note_usable()
    panels = ["/api/events", "/api/rooms", f"/api/daily/{day}/live"]
    fetched = (tab.call("GET", path) for path in [*panels, "/api/retention"])
    await asyncio.gather(tab.connect(), *fetched)
    await tab.track("/api/daily", SEEKS, *panels)
    await _linger(tab, MOVES_TO_WATCH)


async def daily(tab: Tab) -> None:
    """Open the daily, play it, and read the result."""
    await tab.load("/daily")
    await _become_player(tab)
    room = await tab.ask(
        "create", mode="solo", deal="daily", key=secrets.token_hex(), untimed=False
    )
    tab.note_usable()
    path = f"/api/daily/{room.day}"
    await asyncio.gather(tab.call("GET", f"{path}/field"), tab.track(f"{path}/live"))
    await play_out(tab, room.room)
    await tab.track(f"/api/rooms/{room.room}/par", f"{path}/clubs", f"{path}/leaderboard?limit=1")
    tab.untrack(f"/api/rooms/{room.room}/par")
    await _linger(tab, MOVES_TO_READ)


async def host_race(tab: Tab) -> None:
    """Make a race, pass its link on, and race whoever comes. Then race them again."""
    await tab.load("/race", later_pages=True)
    tab.note_usable()
    await _become_player(tab)
    room = (await tab.ask("create", mode="race", listed=True, key=secrets.token_hex())).room
    tab.site.lobbies.append(room)
    try:
        await tab.ask("ready", room=room)
        has_rival = await tab.stay(LOBBY_SECONDS, lambda: tab.rooms[room].phase != "lobby")
    finally:
        is_link_unused = room in tab.site.lobbies
        if is_link_unused:
            tab.site.lobbies.remove(room)
    if has_rival or not is_link_unused:
        await _race_twice(tab, room)


async def join_race(tab: Tab, room: str) -> None:
    await tab.load(f"/room/{room}")
    await tab.call("GET", f"/api/rooms/{room}")
    await _become_player(tab)
    await tab.ask("join", room=room)
    tab.note_usable()
    await tab.ask("ready", room=room)
    await _race_twice(tab, room)


async def duel(tab: Tab) -> None:
    """Ask for a quick match, take an open duel instead, and play it.

    The page offers the duel only after a wait, in which a crowd would all be paired.
    """
    await tab.load("/race?quick", later_pages=True)
    await _become_player(tab)
    await tab.ask("match", "waiting")
    tab.note_usable()
    await tab.ask("unmatch", "unmatched")
    taken = (await tab.call("POST", "/api/duels", {"key": secrets.token_hex()}))["duel"]
    room = await tab.ask("duel", duel=taken)
    await tab.call("GET", f"/api/rooms/{room.room}")
    await tab.ask("join", room=room.room)
    await play_out(tab, room.room)
    tab.leave(room.room)
    await tab.track(f"/api/duels/{taken}")
    await _linger(tab, MOVES_TO_READ)


async def watch(tab: Tab, room: str) -> None:
    """Watch a race with the solver's analysis, as somebody with no player."""
    await tab.load(f"/room/{room}")
    await asyncio.gather(tab.call("GET", f"/api/rooms/{room}"), tab.connect())
    await tab.ask("watch", room=room)
    tab.note_usable()
    await tab.track(SEEKS)
    await _ask_for_analysis(tab, room)
    await tab.stay(MOVES_TO_WATCH * tab.site.think, lambda: tab.rooms[room].phase == "ended")
    await _linger(tab, MOVES_TO_READ)


async def enter_event(tab: Tab, event: str) -> None:
    """Follow an event's link, give a name, and play every round that is left."""
    path, table = f"/api/events/{event}", _Table(tab, event)
    await tab.load(f"/event/{event}", later_pages=True)
    await tab.connect()
    await tab.ask("follow", "event", event=event)
    tab.note_usable()
    await asyncio.gather(tab.track(SEEKS), table.show("standings"))
    await _linger(tab, MOVES_TO_TYPE_A_NAME)

    await tab.look_for_cookie()
    await _become_player(tab)
    await asyncio.gather(
        tab.call("PATCH", "/api/me", {"name": f"Visitor {random.randrange(10**6)}"}),
        tab.ask("follow", "event", event=event),
        tab.fetch_service_worker(),
    )
    await table.show("standings")
    tab.untrack(ENTRIES)
    await tab.call("POST", f"{path}/entry")
    await tab.stay(LONGEST_GAME_SECONDS, lambda: tab.event.round or table.is_crowded)
    if table.is_crowded:
        table.hide()
    played = wins = 0
    while await _next_round(tab, played):
        played, has_won = await _play_round(tab, event, table)
        wins += has_won
    tab.leave_rooms()
    await table.show("standings")

    def is_standing_right() -> bool:
        own = msgspec.json.decode(tab.standings.you)
        return bool(own and own["wins"] == wins)

    await tab.wait_for("the right standing", is_standing_right, ANSWER_SECONDS)
    await _linger(tab, MOVES_TO_READ)


class _Table:
    """The table on an event's page. A crowd is shown the digest instead, which needs no request."""

    def __init__(self, tab: Tab, event: str) -> None:
        self._tab, self._event = tab, event
        self._path: str | None = None

    @property
    def is_crowded(self) -> bool:
        return max(self._tab.standings.total, self._tab.event.entrants) > CROWD

    async def show(self, name: str) -> None:
        self.hide()
        if not self.is_crowded:
            self._path = f"/api/events/{self._event}/{name}?offset=0&limit=50"
            await self._tab.track(self._path)

    def hide(self) -> None:
        if self._path:
            self._tab.untrack(self._path)
        self._path = None


async def play_out(tab: Tab, room: str, ends_at: int | None = None) -> Game:
    """Play towards the win, now and then taking a move back or giving up."""
    await _wait_for_cards(tab, room)
    tab.untrack(SEEKS)
    tab.untrack(CHALLENGES)
    game = Game(tab.rooms[room].deal or 1)
    for seq, move in enumerate(_as_a_person(await tab.site.line_for(game.deal)), 1):
        pause = tab.site.think * random.uniform(0.2, 1.8)
        if ends_at is not None and tab.seconds_until(ends_at) < pause + MARGIN_SECONDS:
            break
        await asyncio.sleep(pause)
        await tab.play(room, game, seq, move)
    await tab.track(SEEKS, CHALLENGES)
    return game


def _as_a_person(line: tuple[str, ...]) -> Iterator[str]:
    for move in line[:-1]:
        if random.random() < RESIGN_CHANCE:
            yield "resign"
            return
        yield from (move, "undo", move) if random.random() < UNDO_CHANCE else (move,)
    yield line[-1]


async def _become_player(tab: Tab) -> None:
    await tab.sign_up()
    await tab.connect()
    tab.meanwhile(tab.track(ENTRIES, SEEKS, CHALLENGES))


async def _wait_for_cards(tab: Tab, room: str, later: float = 0) -> None:
    await tab.wait_for("the cards", lambda: tab.rooms[room].phase in DEALT, later + CARDS_SECONDS)


async def _linger(tab: Tab, moves: float) -> None:
    await tab.stay(moves * tab.site.think, lambda: False)


async def _race_twice(tab: Tab, room: str) -> None:
    await _race(tab, room)
    rematch = (await tab.ask("rematch", room=room)).room
    tab.leave(room)
    await tab.ask("ready", room=rematch)
    await _race(tab, rematch)


async def _race(tab: Tab, room: str) -> None:
    await tab.wait_for("the rival", lambda: tab.rooms[room].phase != "lobby", LOBBY_SECONDS)
    await _wait_for_cards(tab, room)
    if room not in tab.site.races:
        tab.site.races.append(room)
    await play_out(tab, room)
    await tab.wait_for("the end", lambda: tab.rooms[room].phase == "ended", LONGEST_GAME_SECONDS)
    if room in tab.site.races:
        tab.site.races.remove(room)
    await asyncio.gather(tab.call("GET", f"/api/rooms/{room}"), tab.track(f"/api/rooms/{room}/par"))
    tab.untrack(f"/api/rooms/{room}/par")
    await _linger(tab, MOVES_TO_READ)


async def _next_round(tab: Tab, played: int) -> bool:
    """Wait until the next round's pause begins. False if the event ends instead."""
    await tab.wait_for(
        "the next round",
        lambda: (tab.event.round or 0) > played or tab.event.phase == "ended",
        LONGEST_GAME_SECONDS + ANSWER_SECONDS,
    )
    return tab.event.phase != "ended"


async def _play_round(tab: Tab, event: str, table: _Table) -> tuple[int, bool]:
    """Return the round's number, and whether the game was won."""
    tab.leave_rooms()
    await table.show("standings")
    left = max(0, tab.seconds_until(tab.event.round_starts_at or 0))
    spread = min(left / 2, tab.standings.total * SPREAD_SECONDS_AN_ENTRANT)
    await asyncio.sleep(random.uniform(0, spread))
    own = await tab.ask("next", event=event)
    number = own.round or 0
    await _wait_for_cards(tab, own.room, later=tab.event.pause)
    await table.show(f"rounds/{number}")
    table.hide()
    # Someone who comes late has only what is left of the round.
    is_on = tab.event.round == number and tab.event.phase != "ended"
    ends_at = (tab.event.round_starts_at or 0) + 1000 * tab.event.time_limit if is_on else 0
    game = await play_out(tab, own.room, ends_at)
    if game.status != "playing":
        await table.show(f"rounds/{number}")
        await _watch_leader(tab, own.room)
    return number, game.status == "won"


async def _watch_leader(tab: Tab, own: str) -> None:
    """Whoever has finished is shown the best game that is still running."""

    def leader() -> str | None:
        lines = msgspec.json.decode(tab.standings.leaders)
        running = (line["room"] for line in lines if line["tally"]["status"] == "playing")
        return next((room for room in running if room != own), None)

    number = tab.event.round
    await tab.stay(LONGEST_GAME_SECONDS, lambda: leader() or tab.event.round != number)
    if tab.event.round == number and (room := leader()):
        await tab.ask("watch", room=room)
        await tab.call("GET", f"/api/rooms/{room}")
        await _ask_for_analysis(tab, room)


async def _ask_for_analysis(tab: Tab, room: str) -> None:
    await tab.ask("watch", room=room, analysis=True)
    for part in ("analysis", "racers"):
        await tab.call("GET", f"/api/rooms/{room}/{part}")
