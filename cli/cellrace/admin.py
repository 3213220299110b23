"""`cellrace admin`: what a host may do about a player."""

from collections.abc import Awaitable, Callable
from datetime import date

from cyclopts import App

from cellrace.errors import UsageError
from cellrace.location import LOCATION, Location
from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import well_formed
from cellrace_store.store import Store

admin = App(name="admin", help="Rename or ban a player, or strike a result.")


@admin.command
def rename(player: str, name: str, /, *, location: Location = LOCATION) -> int:
    """Give a player another name.

    Parameters
    ----------
    player
        The player's id, or the link to their page.
    name
        The new name.
    """
    try:
        checked = well_formed(name)
    except RequestError as error:
        raise UsageError(error.message) from None

    async def act(store: Store, player_id: str) -> str:
        await store.players.rename(player_id, checked)
        return f"is now named {checked!r}"

    return _act_on(player, location, act)


@admin.command
def ban(player: str, /, *, location: Location = LOCATION) -> int:
    """Refuse a player's tokens, and remove their daily results and rating for good.

    Parameters
    ----------
    player
        The player's id, or the link to their page.
    """

    async def act(store: Store, player_id: str) -> str:
        await store.players.set_banned(player_id, True)
        await store.disown(player_id)
        return "is banned, and is off the leaderboards and the ladder"

    return _act_on(player, location, act)


@admin.command
def unban(player: str, /, *, location: Location = LOCATION) -> int:
    """Let a banned player play again.

    Parameters
    ----------
    player
        The player's id, or the link to their page.
    """

    async def act(store: Store, player_id: str) -> str:
        await store.players.set_banned(player_id, False)
        return "may play"

    return _act_on(player, location, act)


@admin.command
def strike(player: str, day: str, /, *, location: Location = LOCATION) -> int:
    """Take a player's attempt off a day's leaderboard and out of their streak, for good.

    Parameters
    ----------
    player
        The player's id, or the link to their page.
    day
        The day, as YYYY-MM-DD in UTC.
    """
    try:
        day = date.fromisoformat(day).isoformat()
    except ValueError:
        raise UsageError(f"a day is a date written YYYY-MM-DD, not {day!r}") from None

    async def act(store: Store, player_id: str) -> str:
        if not await store.days.strike(day, player_id):
            raise UsageError(f"player {player_id} has no attempt on {day}")
        await store.games.forget_day(player_id, day)
        return f"is struck from {day}"

    return _act_on(player, location, act)


def _act_on(player: str, location: Location, act: Callable[[Store, str], Awaitable[str]]) -> int:
    player_id = player.strip().partition("?")[0].rstrip("/").rpartition("/player/")[2]

    async def work(store: Store) -> None:
        account = await store.players.account(player_id)
        if account is None:
            raise UsageError(f"there is no player with the id {player_id!r}")
        print(f"{account.person.name!r} ({player_id}) {await act(store, player_id)}")

    location.use(work)
    return 0
