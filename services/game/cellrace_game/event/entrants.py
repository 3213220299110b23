"""What an entrant does: entering, withdrawing, and playing one game in each round."""

from cellrace_game.changes import Changes
from cellrace_game.event import rounds
from cellrace_game.event.state import Event
from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import may_meet
from cellrace_protocol.limits import MAX_ENTRANTS
from cellrace_store.schema import commands
from cellrace_store.schema import event_log as log
from cellrace_store.schema.effects import NoteEntry, Send
from cellrace_store.schema.event_commands import (
    Enter,
    GameResult,
    NextGame,
    Peek,
    Progressed,
    Quit,
    Running,
    Stage,
)
from cellrace_store.schema.snapshots import kept_apart_error
from cellrace_store.schema.updates import Ordered, Progressing

REQUESTS = 10 * MAX_ENTRANTS


def enter(event: Event, command: Enter, now: int, out: Changes) -> None:
    state, player = event.state, command.player
    if player in state.entrants:
        return
    if player in state.removed:
        raise RequestError("removed", "you have been removed from this event")
    check_not_over(event)
    if not may_meet(player, state.host):
        raise kept_apart_error()
    if command.bot and not state.terms.bots:
        raise RequestError("bots_off", "the host of this event allows no bots")
    if len(state.entrants) >= MAX_ENTRANTS:
        raise RequestError("event_full", f"an event has at most {MAX_ENTRANTS:,} entrants")
    check_log_has_room(event)
    event.record(log.Entered(player, command.bot))
    out.effects.append(NoteEntry(event.id, player, now))


def withdraw(event: Event, command: Quit, now: int, out: Changes) -> None:
    state = event.state
    is_unstartable = (state.phase, state.terms.starts_at, state.terms.club) == (
        "waiting",
        None,
        None,
    )
    entrant = state.entrants.get(command.player)
    if command.is_deleted and command.player == state.host and is_unstartable:
        rounds.close(event, now, out)
        return
    if entrant is None:
        return
    has_played = any(state.has_started(n) and not game.is_void for n, game in entrant.games.items())
    if command.has_left_club and not state.has_ended:
        # Someone who could enter again would have a second try at deals that they know.
        drop(event, command.player, now, out, removed=has_played, keeps_points=True)
        return
    if has_played:
        raise RequestError("already_started", "your first game has been dealt")
    check_not_over(event)
    drop(event, command.player, now, out, removed=False)


def drop(
    event: Event, player: str, now: int, out: Changes, removed: bool, keeps_points: bool = False
) -> None:
    games = event.state.entrants[player].games
    if orders := [event.order("cancel", player, n) for n in games if not games[n].is_finished]:
        out.effects.append(Send(event.id, [*orders]))
    event.record(log.Left(player, removed, keeps_points))
    event.attendance.forget(player)
    if orders:
        event.last_ended_at = now
    if player != event.state.host:
        out.effects.append(NoteEntry(event.id, player, None))


def peek(event: Event, command: Peek, now: int, out: Changes) -> None:
    state, player = event.state, command.player
    if state.running_round != command.round or state.peeked.get(player) == command.round:
        return
    if player in state.entrants:
        raise RequestError("not_ended", "boards show once your own game has ended")
    check_log_has_room(event)
    event.record(log.Peeked(player, command.round))


def next_game(event: Event, command: NextGame, now: int, out: Changes) -> Ordered:
    state, player = event.state, command.player
    entrant = state.entrants.get(player)
    if entrant is None:
        raise RequestError("not_entered", "you have not entered this event")
    check_not_over(event)
    if state.began_at is None:
        raise RequestError("not_started", "the event has not started")
    event.see(player, now)
    if state.terms.pace == "live":
        round_ = state.round
        if state.peeked.get(player) == round_:
            raise RequestError(
                "round_played", "you have seen this round's boards: wait for the next"
            )
    else:
        round_ = 1 + sum(game.is_finished for game in entrant.games.values())
        if round_ > state.terms.rounds:
            raise RequestError("event_over", "you have played every round")
    game = entrant.games.get(round_)
    if game is None:
        event.record(log.Dealt(player, round_, command.new_room, now))
    elif game.is_void and state.day:
        raise RequestError("daily_deal", "you have used today's attempt")
    elif game.is_finished:
        raise RequestError("round_played", "you have played this round: wait for the next")
    stage: Stage = "start" if state.has_started(round_) else "wait"
    return Ordered(event.order(stage, player, round_), is_new=game is None)


def take_result(event: Event, result: GameResult, now: int, out: Changes) -> None:
    game = event.state.unfinished.get(result.round, {}).get(result.player)
    if game is not None and game.room == result.game and not event.state.has_ended:
        event.record(log.Finished(result.player, result.round, result.tally, result.time))
        event.last_ended_at = now


def take_progress(event: Event, command: Progressed, now: int, out: Changes) -> None:
    news = []
    for game in command.games:
        known = event.state.unfinished.get(game.round, {}).get(game.player)
        if known is None:
            continue
        if game.connected:
            event.attendance.see(game.player, now)
        else:
            event.attendance.lose(game.player, now)
            if game.tally and known.tally not in (None, game.tally):
                event.attendance.see_move(game.player, now)
        known.is_unmoved = game.tally is None or not (game.tally.moves or game.tally.undos)
        if game.tally and event.state.note_progress(game.player, game.round, game.tally):
            news.append(game)
    if news:
        out.broadcast(event.id, Progressing(event.id, news))


def all_progress(event: Event, command: commands.Look, now: int, out: Changes) -> Progressing:
    games = [
        Running(player, round_, game.tally, False)
        for round_, own in event.state.unfinished.items()
        for player, game in own.items()
        if game.tally
    ]
    return Progressing(event.id, games)


def check_not_over(event: Event) -> None:
    if event.state.closed_at is not None:
        raise RequestError("event_over", "the event is over")


def check_log_has_room(event: Event) -> None:
    if event.state.requests >= REQUESTS:
        raise RequestError("event_full", "this event has had too many entries and changes")
