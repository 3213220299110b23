"""What every command has."""

from msgspec import Struct

# The gateway that awaits the answer, and its number for the request.
Origin = tuple[str, int]


class Envelope(Struct, array_like=True, tag=True, gc=False):
    """`room` is the id of the room or event that it goes to, and starts with the partition."""

    room: str
    origin: Origin | None
