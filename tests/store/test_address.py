"""Redis URLs as hosts mistype them."""

import pytest

from cellrace_store.errors import StoreUnusable
from cellrace_store.redis.address import Address, without_secrets
from loadtests.support.processes import free_port
from tests.hosting.tools import refusal_of


@pytest.mark.parametrize("end", ["/prod", "/1/2", "/-1", "/1.0", "/0?db=x", "?db=-1", "/1?db=2"])
def test_a_database_that_is_not_one_number_is_refused(end):
    with pytest.raises(StoreUnusable, match=r"database|'db'"):
        Address(f"redis://127.0.0.1{end}")


@pytest.mark.parametrize(
    ("url", "database"),
    [
        ("redis://127.0.0.1/", 0),
        (" redis://127.0.0.1/3/\n", 3),
        ("redis://:p@ss@127.0.0.1?db=3", 3),
        ("unix:///run/a@b/redis.sock?db=3", 3),
    ],
)
def test_the_database_is_read_however_it_is_given(url, database):
    assert Address(url).database == database


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2/w0rd@127.0.0.1",
        "redis://:hunter2?w0rd@127.0.0.1",
        "redis://:hunter2#w0rd@127.0.0.1",
        "redis://:1#w0rd@127.0.0.1",
        "redis://:1/w0rd@127.0.0.1",
        "redis://:hunter2[w0rd]@127.0.0.1",
        "redis://user:hunter2",
        "redis://127.0.0.1?password=hunter2&w0rd=x",
        "unix://:hunter2/w0rd@/run/redis.sock",
        "user:hunter2@127.0.0.1",
    ],
)
def test_the_refusal_of_a_url_has_no_part_of_its_password(url):
    with pytest.raises(StoreUnusable, match="cannot be used") as refusal:
        Address(url)
    said = str(refusal.value) + without_secrets(url)
    assert "hunter2" not in said
    assert "w0rd" not in said


def test_a_command_prints_no_part_of_a_password():
    place = f"redis://127.0.0.1:{free_port()}"
    assert "w0rd" not in refusal_of("status", f"{place}?password=p@ssw0rd")
    refusal = refusal_of("status", redis=f"{place}?password=p@ssw0rd")
    assert f"cannot reach Redis at {place}: " in refusal
    assert "w0rd" not in refusal
