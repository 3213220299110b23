"""A race of two bots, for the TV to show when nobody is racing."""

from cellrace_engine import replay
from cellrace_protocol.from_engine import board_of, tally_of
from cellrace_protocol.messages import Room
from cellrace_protocol.shapes import Options, Player, Seat
from cellrace_solver.pacing import pace_line

BOTS = (Player("bot-red", "Red bot"), Player("bot-black", "Black bot"))
TIME_LIMIT = 900


def exhibition(deal: int, line: list[str], now: int) -> Room:
    scripts = [
        pace_line("freecell", deal, line, "swift", now + index) for index in range(len(BOTS))
    ]
    finishes = [script[-1][0] for script in scripts]
    starts_at = now - max(finishes)
    seats = []
    for player, script, finish in zip(BOTS, scripts, finishes, strict=True):
        commands = [command for _, command in script]
        game = replay(deal, "freecell", commands)
        seat = Seat(
            player=player,
            ready=True,
            ranked=False,
            place=1 + sorted(finishes).index(finish),
            seq=len(commands),
            tally=tally_of(game),
            board=board_of(game),
            kind="bot",
            time=finish / 1000,
            commands=commands,
            times=[starts_at + time for time, _ in script],
        )
        seats.append(seat)
    return Room(
        room="exhibition",
        v=0,
        mode="race",
        variant="freecell",
        day=None,
        deal=deal,
        phase="ended",
        starts_at=starts_at,
        ends_at=starts_at + 1000 * TIME_LIMIT,
        you=None,
        seats=seats,
        options=Options(len(BOTS), TIME_LIMIT, False, "boards", False),
        decided=True,
    )
