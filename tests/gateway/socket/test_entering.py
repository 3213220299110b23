"""The count of a connection's rooms, at moments too short to meet through a socket."""

from types import SimpleNamespace

import pytest

from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import place_for
from cellrace_protocol.codecs import JSON
from cellrace_protocol.errors import RequestError

LIMITED = SimpleNamespace(addresses=SimpleNamespace(is_on=True))


def test_a_room_takes_one_place_between_its_answer_and_the_end_of_its_request():
    client = Client(None, JSON, "", None)
    client.following.update(map(str, range(14)))
    with place_for(LIMITED, client, "fifteenth"):
        client.following.add("fifteenth")
        with (
            place_for(LIMITED, client),
            pytest.raises(RequestError, match="at most 16 rooms"),
            place_for(LIMITED, client),
        ):
            pass
