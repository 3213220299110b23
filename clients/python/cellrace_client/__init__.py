"""An async client for cellrace that reconnects and resends by itself; see docs/bots/."""

from cellrace_client.client import Client
from cellrace_client.event import Event
from cellrace_client.room import Room
from cellrace_protocol.errors import RequestError

__all__ = ["Client", "Event", "RequestError", "Room"]
