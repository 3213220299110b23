"""Carries gateways' questions about positions to a partition's worker, and its findings back.

Neither is stored, so neither waits for a disk. A gateway asks again for what it still needs.
"""

import msgspec
from msgspec import Struct

from cellrace_protocol.shapes import Variant
from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.updates import Analysed


class Question(Struct, array_like=True, gc=False):
    """Asks about a seat's position after `first` commands, and after each later one given.

    A position that `is_on_show` goes before the earlier ones that a chart needs.
    """

    gateway: str
    room: str
    seat: int
    variant: Variant
    deal: int
    commands: list[str]
    first: int
    is_on_show: bool


decode_question = msgspec.msgpack.Decoder(Question).decode


def ask(connection: Connection, question: Question) -> None:
    _publish(connection, _keys_of(question).questions, question)


def answer(connection: Connection, question: Question, analysed: Analysed) -> None:
    _publish(connection, _keys_of(question).gateway(question.gateway), [analysed])


def _keys_of(question: Question) -> keys.PartitionKeys:
    return keys.PartitionKeys(keys.partition_of(question.room))


def _publish(connection: Connection, channel: str, message: object) -> None:
    call = ("SPUBLISH", channel + connection.channel_suffix, msgspec.msgpack.encode(message))
    connection.unconfirmed.send(call, lambda reply: None, channel)
