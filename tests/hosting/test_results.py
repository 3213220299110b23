import msgspec
import pytest

from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.partition import results
from cellrace_store.schema.results import Raced

KEYS = PartitionKeys(0)


async def add(store, *rooms):
    for room in rooms:
        result = msgspec.msgpack.encode(Raced(room, 0, {}))
        await store.connection.call("XADD", KEYS.results, "*", "r", result)


async def test_a_result_that_keeps_failing_is_set_aside_and_later_ones_go_on(store, monkeypatch):
    monkeypatch.setattr(results, "BETWEEN_TRIES_SECONDS", 0)
    tried, unusable = [], []

    async def handle(result):
        tried.append(result.room)
        if result.room == "broken" or tried[-2:] == ["wrong key", "fails once"]:
            raise ZeroDivisionError
        if result.room == "wrong key":
            await store.connection.call("GET", KEYS.results)

    await add(store, "broken", "wrong key", "fails once", "good")
    await results.consume(store.connection, 0, handle, unusable.append)
    assert await store.connection.call("XLEN", KEYS.results) == 0
    assert tried == ["broken"] * 3 + ["wrong key"] * 3 + ["fails once"] * 2 + ["good"]
    assert "ZeroDivisionError" in str(unusable[0])
    assert len(unusable) == await store.connection.call("LLEN", KEYS.unreadable) == 2


async def test_an_outage_sets_no_result_aside(store):
    async def handle(result):
        raise StoreUnavailable("OOM command not allowed")

    await add(store, "waits")
    with pytest.raises(StoreUnavailable):
        await results.consume(store.connection, 0, handle, pytest.fail)
    assert await store.connection.call("XLEN", KEYS.results) == 1
