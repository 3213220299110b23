"""The two subprotocols."""

import pytest

from cellrace_protocol.codecs import JSON, MSGPACK, BadMessage
from cellrace_protocol.messages import Pong, Waiting

pytestmark = pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=["json", "msgpack"])


def test_a_frame_may_hold_a_list_and_types_from_a_later_version_are_skipped(codec):
    messages = [Waiting(ref=1), {"t": "news"}, Pong(5, {"0-a": 2})]
    frame = codec.join([codec.encode(message) for message in messages])
    assert codec.decode_messages(frame) == messages[::2]


def test_a_bad_request_keeps_its_ref(codec):
    with pytest.raises(BadMessage, match="seq") as caught:
        codec.decode_request(codec.encode({"t": "play", "ref": "r", "seq": 0}), codec.binary)
    assert caught.value.ref == "r"


def test_the_wrong_kind_of_frame_is_named(codec):
    with pytest.raises(BadMessage, match="frames"):
        codec.decode_request(codec.encode({"t": "ping"}), not codec.binary)
