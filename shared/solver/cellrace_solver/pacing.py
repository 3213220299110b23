"""Spreads a winning line over time, so that a bot plays it as a person might."""

from collections.abc import Sequence
from random import Random

from cellrace_engine import Game

# For each pace: the seconds that a line takes for each of its moves, and the chance of a detour.
_HABITS = {"relaxed": (9.0, 0.12), "steady": (5.25, 0.07), "swift": (2.625, 0.03)}
PACES = tuple(_HABITS)

LONG_THINK_CHANCE = 0.08
LONGEST_DETOUR = 3
QUICKEST_MS = 300


def pace_line(
    variant: str, deal: int, line: Sequence[str], pace: str, seed: int
) -> list[tuple[int, str]]:
    """Return each command with its time in ms from the start. The same seed gives the same game."""
    if pace not in _HABITS:
        raise ValueError(f"there is no pace {pace!r}; choose from {', '.join(PACES)}")
    seconds_a_move, detour_chance = _HABITS[pace]
    random = Random(seed)
    game = Game(deal, variant)

    # Each command with the pause before it, in no unit yet.
    script: list[tuple[float, str]] = []
    for index, command in enumerate(line):
        # People study the deal first, and speed up as the board opens.
        effort = 4.0 if index == 0 else 1.3 - 0.9 * index / len(line)
        if index and random.random() < LONG_THINK_CHANCE:
            effort *= random.uniform(3, 5)
        if random.random() < detour_chance:
            detour = _detour(game, command, random)
            script += [(effort, move) for move in detour[:1]]
            script += [(1.0, move) for move in detour[1:]]
            script += [(0.2 if undone else 2.0, "undo") for undone in range(len(detour))]
        script.append((effort, command))
        game.play(command)

    pauses = [effort * random.lognormvariate(0, 0.45) for effort, _ in script]
    total_ms = 1000 * seconds_a_move * len(line) * random.uniform(0.85, 1.15)
    scale = total_ms / (sum(pauses) or 1)
    timed = []
    now = 0
    for pause, (_, command) in zip(pauses, script, strict=True):
        now += max(QUICKEST_MS, round(pause * scale))
        timed.append((now, command))
    return timed


def _detour(game: Game, planned: str, random: Random) -> list[str]:
    """A few moves off the line that can all be taken back."""
    trial = game.copy()
    moves: list[str] = []
    for _ in range(random.randint(1, LONGEST_DETOUR)):
        choices = [move for move in trial.legal_moves() if move != planned]
        if not choices:
            break
        move = random.choice(choices)
        trial.play(move)
        if trial.status != "playing":
            break
        moves.append(move)
    return moves
