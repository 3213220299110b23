"""A type for each kind of id, so that the type checker refuses one in the place of another."""

from typing import NewType

PlayerId = NewType("PlayerId", str)
RoomId = NewType("RoomId", str)
EventId = NewType("EventId", str)
# A running gateway, game worker or daily service.
ProcessId = NewType("ProcessId", str)

# No random id has an l in it, so only a load test's players have ids that start with this.
LOAD_TEST_PREFIX = "lt"


def is_load_test(player: str | None) -> bool:
    """Whether a load test made this player. Nothing that such a player does is listed in public."""
    return player is not None and player.startswith(LOAD_TEST_PREFIX)


def may_meet(player: str | None, other: str | None) -> bool:
    """A load test's players share rooms, events and duels only with each other."""
    return is_load_test(player) == is_load_test(other)
