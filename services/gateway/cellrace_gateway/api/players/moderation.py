"""Reports from anyone, and the routes that only moderators reach."""

from collections.abc import Iterable
from contextlib import suppress

from cellrace_gateway.access import addresses
from cellrace_gateway.api.calls import PAGE, Api, Call, whole_number
from cellrace_protocol.bodies.moderation import (
    Actions,
    Cases,
    NewAction,
    NewReport,
    QuestionedGame,
    Stats,
    Subject,
    Subjects,
)
from cellrace_protocol.errors import RequestError
from cellrace_store import topics
from cellrace_store.data.activity import KEPT_DAYS
from cellrace_store.data.cases import questioned_game, subject
from cellrace_store.data.players import Account
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.moderation import Moderation, logged_actions

REPORTS = addresses.Allowance("reports", 60, 3600)
LISTED_PLAYERS = 50
# Moderators are few, so what they track is worked out this often and has no topics of its own.
RECHECK_SECONDS = 1.0

api = Api()


@api("POST /api/reports", token="required", status=204, body=NewReport)
async def report(call: Call) -> None:
    """Put a name or a result in the moderators' queue. Repeating it is harmless."""
    body = call.body(NewReport)
    await call.spend(REPORTS)
    account = await _account(call, body.player)
    game = None if body.room is None else await _game_of(call, body.room, body.player)
    is_settled = account.banned or await call.store.days.is_struck(
        game.day if game else None, body.player
    )
    if not is_settled and not await call.store.cases.report(account, game, call.person.id):
        message = "the moderators' queue is full: try again later"
        raise RequestError("rate_limited", message, "queue_full")


@api("GET /api/moderation/cases", token="required", query=PAGE)
async def list_cases(call: Call) -> Cases:
    """For moderators: the names and results that wait for one, newest first."""
    await _require_moderator(call)
    total, cases = await call.store.cases.page(*call.page())
    await _with_games(call, [case.player for case in cases])
    return Cases(total, cases)


@api("GET /api/moderation/players", token="required", query=("q",))
async def find_players(call: Call) -> Subjects:
    """For moderators: players by id, link or part of the name, or with no `q` the newest names."""
    await _require_moderator(call)
    directory, text = call.store.directory, call.query.get("q", "").strip()
    if not text:
        return Subjects(
            await _with_games(call, map(subject, await directory.newest(LISTED_PLAYERS)))
        )
    await call.spend(addresses.HEAVY_REQUESTS)
    accounts, is_complete = await directory.search(text, LISTED_PLAYERS)
    return Subjects(await _with_games(call, map(subject, accounts)), is_complete)


@api("POST /api/moderation/actions", token="required", body=NewAction)
async def take_action(call: Call) -> Subject:
    """For moderators: act on a player, who is returned as they then stand."""
    await _require_moderator(call)
    body = call.body(NewAction)
    moderation = Moderation(call.store, await _account(call, body.player), call.person.id)
    match body.action:
        case "rename":
            await moderation.rename(call.gateway.site.checked_text(body.name or ""))
        case "unlock":
            await moderation.unlock()
        case "ban":
            await moderation.ban()
        case "unban":
            await moderation.unban()
        case "strike":
            await moderation.strike(body.day or "")
        case "unstrike":
            await moderation.unstrike(body.day or "")
        case "dismiss":
            await moderation.dismiss(body.room)
    return (await _with_games(call, [subject(await _account(call, body.player))]))[0]


@api("GET /api/moderation/actions", token="required", query=PAGE)
async def list_actions(call: Call) -> Actions:
    """For moderators: what was done and by whom, newest first."""
    await _require_moderator(call)
    total, actions = await logged_actions(call.store, *call.page())
    await _with_games(call, [action.player for action in actions if action.player])
    return Actions(total, actions)


@api("GET /api/moderation/stats", token="required", query=("days",))
async def get_stats(call: Call) -> Stats:
    """For moderators: players and games on each of the last `days`, by default 30."""
    await _require_moderator(call)
    days = whole_number("days", call.query.get("days") or "30", 1, KEPT_DAYS)
    return Stats(await call.store.players.activity.last_days(days))


async def _with_games(call: Call, subjects: Iterable[Subject]) -> list[Subject]:
    """Fill in how many games each has played. Moderation goes on without the archive."""
    found = list(subjects)
    with suppress(ArchiveUnavailable):
        played = await call.store.games.played({each.id for each in found})
        for each in found:
            each.played = played[each.id]
    return found


async def _require_moderator(call: Call) -> None:
    account = await call.store.players.account(call.person.id)
    if not (account and account.moderator):
        raise RequestError("forbidden", "only a moderator may do this", "not_moderator")
    topics.recheck_in(RECHECK_SECONDS)


async def _account(call: Call, player: str) -> Account:
    account = await call.store.players.account(player)
    if account is None:
        raise RequestError("not_found", "there is no such player")
    return account


async def _game_of(call: Call, room: str, player: str) -> QuestionedGame:
    await call.gateway.viewers.is_admitted(call.player, await call.gateway.rooms.record(room))
    record = await call.store.logs.record(room)
    seats = [seat.player for seat in record.seats] if record else []
    if record is None or player not in seats:
        raise RequestError("not_found", "that player has no game in that room")
    return questioned_game(room, record, seats.index(player))
