"""Turns the solver's verdicts on a game's positions into a review. It searches nothing itself."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cellrace_engine import Game
from cellrace_solver.search import Solution, Verdict

COSTLY_MARKS = 3


@dataclass(frozen=True)
class Position:
    """What is known of the position after `seq` commands."""

    seq: int
    verdict: Verdict
    needed: int | None
    line: list[str] | None


@dataclass(frozen=True)
class Mark:
    """Command `seq` (from 1) was a mistake, and `better` wins from the position before it."""

    seq: int
    kind: Literal["costly", "losing"]
    # How many moves longer it made the best known win.
    cost: int | None
    better: list[str]


@dataclass(frozen=True)
class Review:
    positions: list[Position]
    marks: list[Mark]


@dataclass(frozen=True)
class _Link:
    """Command `seq` led from one board to another, as these plain moves would."""

    seq: int
    before: int
    after: int
    moves: list[str]


def summarize(
    variant: str, deal: int, commands: Sequence[str], solutions: Sequence[Solution]
) -> Review:
    """Review a game, given a solution for the deal and for the position after each command."""
    if len(solutions) != len(commands) + 1:
        raise ValueError(
            f"{len(commands)} commands need {len(commands) + 1} solutions, not {len(solutions)}"
        )
    boards, links = _trace(Game(deal, variant), commands)
    known: dict[int, Solution] = {}
    for board, solution in zip(boards, solutions, strict=True):
        if board not in known or improves(solution, known[board]):
            known[board] = solution
    _share(known, links)

    positions = []
    for seq, board in enumerate(boards):
        verdict, line = known[board].verdict, known[board].commands
        positions.append(Position(seq, verdict, None if line is None else len(line), line))
    return Review(positions, _costly_marks(positions, links) + _losing_marks(positions))


def _trace(game: Game, commands: Sequence[str]) -> tuple[list[int], list[_Link]]:
    """Number the boards of a game, giving one that comes again (as after undo) the same number."""
    numbers: dict[object, int] = {}

    def number() -> int:
        board = game.board
        return numbers.setdefault((board.columns, board.cells), len(numbers))

    boards = [number()]
    links = []
    for seq, command in enumerate(commands, start=1):
        moves = _finishing_moves(game.copy()) if command == "finish" else [command]
        game.play(command)
        boards.append(number())
        if command not in ("undo", "resign"):
            links.append(_Link(seq, boards[-2], boards[-1], moves))
    return boards, links


def _finishing_moves(game: Game) -> list[str]:
    """Spell ``finish`` out, so that the length of a line is always its price in moves."""
    moves = []
    for card, _ in game.copy().play("finish"):
        for move in game.legal_moves():
            if move.endswith("h") and game.copy().play(move)[0][0] == card:
                game.play(move)
                moves.append(move)
                break
    return moves


def improves(new: Solution, old: Solution) -> bool:
    if new.commands is not None:
        return old.commands is None or len(new.commands) < len(old.commands)
    return new.verdict == "lost" and old.verdict == "unknown"


def _share(known: dict[int, Solution], links: list[_Link]) -> None:
    """Pass what is known of each board to its neighbours, until none learns anything more."""
    touching = defaultdict(list)
    for link in links:
        touching[link.before].append(link)
        touching[link.after].append(link)
    waiting = deque(reversed(links))
    while waiting:
        link = waiting.popleft()
        before, after = known[link.before], known[link.after]
        offers = []
        if after.commands is not None:
            offers.append((link.before, Solution("winnable", link.moves + after.commands)))
        if before.commands is not None and before.commands[: len(link.moves)] == link.moves:
            offers.append((link.after, Solution("winnable", before.commands[len(link.moves) :])))
        if before.verdict == "lost":
            offers.append((link.after, before))
        for board, offer in offers:
            if improves(offer, known[board]):
                known[board] = offer
                waiting.extend(touching[board])


def _costly_marks(positions: list[Position], links: list[_Link]) -> list[Mark]:
    marks: dict[tuple[int, int], Mark] = {}
    for link in links:
        before, after = positions[link.seq - 1].line, positions[link.seq].line
        if before is None or after is None:
            continue
        if (cost := len(link.moves) + len(after) - len(before)) > 0:
            # A mistake that was taken back and made again is marked once.
            marks.setdefault((link.before, link.after), Mark(link.seq, "costly", cost, before))
    costliest = sorted(marks.values(), key=lambda mark: -(mark.cost or 0))[:COSTLY_MARKS]
    return sorted(costliest, key=lambda mark: mark.seq)


def _losing_marks(positions: list[Position]) -> list[Mark]:
    """The move after the last winnable position, if it is proved to have lost."""
    for position in reversed(positions):
        if position.line is not None:
            seq = position.seq + 1
            if seq < len(positions) and positions[seq].verdict == "lost":
                return [Mark(seq, "losing", None, position.line)]
            break
    return []
