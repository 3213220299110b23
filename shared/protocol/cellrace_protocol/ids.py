"""A type for each kind of id, so that the type checker refuses one in the place of another."""

from typing import NewType

RoomId = NewType("RoomId", str)
EventId = NewType("EventId", str)
# A running gateway, game worker or daily service.
ProcessId = NewType("ProcessId", str)
