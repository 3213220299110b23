"""The typed functions of the Lua scripts, and the keys that they are given."""

from pathlib import Path

import pytest

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis import lua
from tests.support.services import open_store


def test_keys_are_named_only_in_keys_py_and_the_migrations():
    store = Path(keys.__file__).parent
    naming = [file for file in store.rglob("*.py") if '"cr:' in file.read_text()]
    assert [file.name for file in naming if "migrations" not in file.parts] == ["keys.py"]


async def test_a_reply_of_another_type_than_the_declared_one_is_an_error(store):
    @lua.script
    def roster(workers: str) -> int: ...

    with pytest.raises(StoreUnavailable, match="wrong reply"):
        await roster(store.connection, keys.WORKERS)


async def test_an_address_has_one_key_for_all_gateways_and_another_under_the_next_salt(
    store, redis_url
):
    async def key_at_a_new_gateway():
        other = await open_store(redis_url)
        key = await other.allowances.key("hints", "192.0.2.7")
        await other.close()
        return key

    first = await key_at_a_new_gateway()
    assert keys.digest("192.0.2.7") not in first
    assert await key_at_a_new_gateway() == first
    assert 0 < await store.connection.call("TTL", keys.SALT) <= 86_400
    await store.connection.call("DEL", keys.SALT)
    assert await key_at_a_new_gateway() != first
