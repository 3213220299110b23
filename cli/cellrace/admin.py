"""`cellrace admin`: what a host may do about a player, and how many come."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated

from cyclopts import App, Parameter

from cellrace.errors import UsageError
from cellrace.location import LOCATION, Location
from cellrace.settings import check_range
from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import well_formed
from cellrace_store.data.activity import KEPT_DAYS
from cellrace_store.data.directory import id_in
from cellrace_store.deletion import delete_player
from cellrace_store.moderation import Moderation
from cellrace_store.store import Store

Who = Annotated[str, Parameter(help="The player's id, or the link to their page.")]
Day = Annotated[str, Parameter(help="The day, as YYYY-MM-DD in UTC.")]
Name = Annotated[str, Parameter(help="The new name.")]

REMOVED_AT_ONCE = 20

admin = App(name="admin", help="Rename, ban or strike a player, name moderators, or count players.")


@admin.command
def rename(player: Who, name: Name, /, *, location: Location = LOCATION) -> int:
    """Give a player another name, which they cannot change until it is unlocked."""
    outcome = f"is now named {name.strip()!r}, and cannot change that until `admin unlock`"
    return _act_on(player, location, lambda on: on.rename(well_formed(name)), outcome)


@admin.command
def unlock(player: Who, /, *, location: Location = LOCATION) -> int:
    """Let a renamed player choose their name again."""
    return _act_on(player, location, Moderation.unlock, "may change their name")


@admin.command
def ban(player: Who, /, *, location: Location = LOCATION) -> int:
    """Refuse a player's tokens, resign their games, and hide their name, results and rating."""
    outcome = "is banned, and is off the leaderboards and the ladder"
    return _act_on(player, location, Moderation.ban, outcome)


@admin.command
def unban(player: Who, /, *, location: Location = LOCATION) -> int:
    """Let a banned player play again, with their results and rating."""
    return _act_on(player, location, Moderation.unban, "may play")


@admin.command
def strike(player: Who, day: Day, /, *, location: Location = LOCATION) -> int:
    """Take a player's attempt off a day's leaderboard and out of their streak."""
    return _act_on(player, location, lambda on: on.strike(day), f"is struck from {day}")


@admin.command
def unstrike(player: Who, day: Day, /, *, location: Location = LOCATION) -> int:
    """Put a struck attempt back."""
    return _act_on(player, location, lambda on: on.unstrike(day), f"counts again on {day}")


@admin.command
def grant(player: Who, /, *, location: Location = LOCATION) -> int:
    """Make a player a moderator."""
    outcome = "is a moderator, and can open /moderation"
    return _act_on(player, location, lambda on: on.set_moderator(True), outcome)


@admin.command
def revoke(player: Who, /, *, location: Location = LOCATION) -> int:
    """Make a moderator an ordinary player."""
    return _act_on(player, location, lambda on: on.set_moderator(False), "is no moderator")


@admin.command
def stats(*, days: int = 14, location: Location = LOCATION) -> int:
    """Print each day's active, new and returning players, and its ended games.

    Parameters
    ----------
    days
        How many days to show, up to today in UTC.
    """
    check_range("days", days, 1, KEPT_DAYS)
    line = "{:<10}  {:>9}  {:>9}  {:>9}  {:>9}".format
    counted = location.use(lambda store: store.players.activity.last_days(days))
    print(line("day", "active", "new", "returning", "games"))
    for each in counted:
        print(line(each.day, each.active, each.new, each.returning, each.games))
    return 0


@admin.command
def remove_load_test(*, location: Location = LOCATION) -> int:
    """Delete every player that a load test has made, with their games."""

    async def work(store: Store) -> int:
        players = sorted(await store.directory.of_load_tests())
        for start in range(0, len(players), REMOVED_AT_ONCE):
            some = players[start : start + REMOVED_AT_ONCE]
            await asyncio.gather(*(delete_player(store, player) for player in some))
        return len(players)

    print(f"Players of load tests removed: {location.use(work):,}")
    return 0


def _act_on(
    player: str, location: Location, act: Callable[[Moderation], Awaitable[None]], outcome: str
) -> int:
    async def work(store: Store) -> None:
        account = await store.players.account(id_in(player))
        if account is None:
            raise UsageError(f"there is no player with the id {id_in(player)!r}")
        try:
            await act(Moderation(store, account, None))
        except RequestError as error:
            raise UsageError(error.message) from None
        print(f"{account.person.name!r} ({account.person.id}) {outcome}")

    location.use(work)
    return 0
