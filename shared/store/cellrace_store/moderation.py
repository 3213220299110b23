"""What can be done about a player, on the moderators' page or by the host's command."""

from datetime import date

from cellrace_protocol.bodies.moderation import Action, ActionName
from cellrace_protocol.errors import RequestError
from cellrace_store.data.action_log import Logged, Names
from cellrace_store.data.cases import subject
from cellrace_store.data.players import Account
from cellrace_store.store import Store

_UNDONE_BY = {"ban": "unban", "strike": "unstrike"}


class Moderation:
    """Actions on one player. Each is logged with its `moderator`, which is None for the host."""

    def __init__(self, store: Store, account: Account, moderator: str | None) -> None:
        self._store = store
        self._account = account
        self._player = account.person.id
        self._moderator = moderator

    async def rename(self, name: str) -> None:
        await self._store.players.rename(self._player, name, forced=True)
        await self._store.cases.close(self._player, None)
        await self._done("rename", names=Names(name, self._account.person.name))

    async def unlock(self) -> None:
        await self._store.players.set_flag(self._player, "locked", False)
        await self._done("unlock")

    async def ban(self) -> None:
        if self._account.moderator and self._moderator:
            message = "only the host can ban a moderator"
            raise RequestError("forbidden", message, "is_moderator")
        await self._store.players.set_flag(self._player, "banned", True)
        await self._store.cases.set_aside(self._player)
        await self._done("ban")
        await self._store.apply_ban(self._player)

    async def unban(self) -> None:
        # The cases come back first, so that no result shows again while its case is away.
        await self._store.cases.reopen(self._player)
        await self._store.players.set_flag(self._player, "banned", False)
        await self._done("unban")
        await self._store.apply_ban(self._player)

    async def strike(self, day: str) -> None:
        day = checked_day(day)
        if not await self._store.days.strike(day, self._player):
            message = f"player {self._player} has no attempt on {day}"
            raise RequestError("not_found", message, "no_attempt")
        await self._store.cases.close_day(self._player, day)
        await self._done("strike", day=day)

    async def unstrike(self, day: str) -> None:
        day = checked_day(day)
        if not await self._store.days.unstrike(day, self._player):
            message = f"player {self._player} is not struck from {day}"
            raise RequestError("not_found", message, "not_struck")
        await self._done("unstrike", day=day)

    async def dismiss(self, room: str | None) -> None:
        if await self._store.cases.close(self._player, room):
            await self._done("dismiss")

    async def set_moderator(self, is_moderator: bool) -> None:
        await self._store.players.set_flag(self._player, "moderator", is_moderator)
        if is_moderator:
            await self._store.players.keep(self._player)
        await self._done("grant" if is_moderator else "revoke")

    async def _done(
        self, action: ActionName, day: str | None = None, names: Names | None = None
    ) -> None:
        entry = Logged(self._store.clock.now(), self._moderator, action, self._player, day)
        if names:
            await self._store.action_log.keep_names(entry, names)
        await self._store.action_log.add(entry)
        await self._store.notices.post(self._player)


async def logged_actions(store: Store, offset: int, limit: int) -> tuple[int, list[Action]]:
    """How many there are, and a page of them, newest first."""
    total, entries = await store.action_log.newest(offset + limit)
    page = entries[offset:]
    accounts = await store.players.accounts(entry.player for entry in page)
    moderators = await store.players.named(entry.by for entry in page if entry.by)
    actions = []
    later: set[tuple[str, str, str | None]] = set()
    for index, entry in enumerate(entries):
        undoing = _UNDONE_BY.get(entry.action)
        is_last = not later & {(kind, entry.player, entry.day) for kind in (entry.action, undoing)}
        later.add((entry.action, entry.player, entry.day))
        if index >= offset:
            account, names = accounts.get(entry.player), await store.action_log.names(entry)
            actions.append(
                Action(
                    at=entry.at,
                    by=moderators[entry.by] if entry.by else None,
                    action=entry.action,
                    player=subject(account) if account else None,
                    day=entry.day,
                    name=names.name,
                    was=names.was,
                    undoable=bool(undoing and account and is_last),
                )
            )
    return total, actions


def checked_day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        message = f"a day is a date written YYYY-MM-DD, not {text!r}"
        raise RequestError("bad_message", message) from None
