"""Queues for a moderator the ranked wins that look like a solver's line. It punishes nobody."""

from cellrace_engine import replay
from cellrace_protocol.bodies.moderation import QuestionedGame, Suspicion
from cellrace_store.data.cases import questioned_game
from cellrace_store.schema.results import Attempted
from cellrace_store.store import Store

# The fastest regulars of other sites win in 20 to 40 s.
LEAST_SECONDS = 15
MOST_COMMANDS_A_SECOND = 4
# Wide enough for a solver's first line, which is longer than its best.
NEAR_PAR = 1.75


def suspicions(game: QuestionedGame, moves: int, par_moves: int | None) -> list[Suspicion]:
    """Empty unless the pace is beyond a person's and the line is, or may be, near par."""
    if game.seconds >= max(LEAST_SECONDS, game.commands / MOST_COMMANDS_A_SECOND):
        return []
    if par_moves is None:
        return ["pace", "no_par"]
    return ["pace", "near_par"] if moves <= NEAR_PAR * par_moves else []


async def examine(store: Store, result: Attempted, deal: int) -> None:
    record = await store.logs.record(result.room) if result.tally.status == "won" else None
    if record is None or await store.days.is_struck(result.day, result.player):
        return
    game = questioned_game(result.room, record, result.seat)
    par = await store.pars.get(f"freecell:{deal}")
    par_moves = replay(deal, "freecell", par.commands).moves if par and par.commands else None
    reasons = suspicions(game, result.tally.moves, par_moves)
    if reasons and (account := await store.players.account(result.player)):
        await store.cases.suspect(account, game, reasons)
