"""The two subprotocols: how frames become messages and back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import msgspec

from cellrace_protocol.messages import Message
from cellrace_protocol.requests import Request
from cellrace_protocol.shapes import Ref

# Text that is not Unicode and very deep nesting get past msgspec's own error classes.
UNREADABLE = (msgspec.MsgspecError, UnicodeError, RecursionError)
_TYPES = {message.__struct_config__.tag for message in get_args(Message)}


class BadMessage(Exception):
    """A frame that is no valid request; `ref` is repeated where it could be read."""

    def __init__(self, message: str, ref: Ref = msgspec.UNSET) -> None:
        super().__init__(message)
        self.ref = ref


class _JustRef(msgspec.Struct):
    ref: Ref = msgspec.UNSET


@dataclass(frozen=True, eq=False, slots=True)
class Codec:
    subprotocol: str
    binary: bool
    encode: Callable[[object], bytes]
    _request: Callable[[bytes], Request]
    _ref: Callable[[bytes], _JustRef]
    _messages: Callable[[bytes], Message | list[Message]]
    _plain: Callable[[bytes], Any]

    def decode_request(self, data: bytes, binary: bool) -> Request:
        if binary != self.binary:
            kind = "binary" if self.binary else "text"
            raise BadMessage(f"{self.subprotocol} takes {kind} frames")
        try:
            return self._request(data)
        except UNREADABLE as error:
            raise BadMessage(str(error)[:200], self._readable_ref(data)) from None

    def decode_messages(self, data: bytes) -> list[Message]:
        """The messages of a frame, without those of a type that a later version has added."""
        try:
            decoded = self._messages(data)
        except msgspec.ValidationError:
            plain = self._plain(data)
            listed = plain if isinstance(plain, list) else [plain]
            return msgspec.convert([each for each in listed if each["t"] in _TYPES], list[Message])
        return decoded if isinstance(decoded, list) else [decoded]

    def join(self, encoded: list[bytes]) -> bytes:
        """One frame's payload for messages that are encoded already."""
        if len(encoded) == 1:
            return encoded[0]
        if self.binary:
            return b"\xdd" + len(encoded).to_bytes(4, "big") + b"".join(encoded)
        return b"[" + b",".join(encoded) + b"]"

    def _readable_ref(self, data: bytes) -> Ref:
        try:
            return self._ref(data).ref
        except UNREADABLE:
            return msgspec.UNSET


def _codec(name: str, binary: bool, module: Any) -> Codec:
    return Codec(
        f"cellrace.v1.{name}",
        binary,
        module.Encoder().encode,
        module.Decoder(Request).decode,
        module.Decoder(_JustRef).decode,
        module.Decoder(Message | list[Message]).decode,
        module.decode,
    )


MSGPACK = _codec("msgpack", True, msgspec.msgpack)
JSON = _codec("json", False, msgspec.json)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
