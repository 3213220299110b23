"""What rooms hand back from a batch of commands. None of it has happened until the commit."""

from typing import TYPE_CHECKING

from cellrace_store.keys import PartitionKeys
from cellrace_store.partition.commit import Batch
from cellrace_store.schema.effects import Effect

if TYPE_CHECKING:
    from cellrace_game.room.state import Room


class Output(Batch):
    def __init__(self, keys: PartitionKeys) -> None:
        super().__init__(keys)
        self.effects: list[Effect] = []
        self.new_rooms: list[Room] = []


class Denied(Exception):
    """A request that a room turns down, with nothing changed."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        self.message = message
