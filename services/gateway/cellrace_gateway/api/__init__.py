"""The JSON routes under /api."""

from cellrace_gateway.api import daily, players, rooms, study
from cellrace_gateway.api.calls import Operation

OPERATIONS: list[Operation] = [
    *players.api.operations,
    *daily.api.operations,
    *rooms.api.operations,
    *study.api.operations,
]
