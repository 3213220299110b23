"""A viewer who is settled for one room has every secret that the room could spoil."""

import pytest

from cellrace_gateway.gateway import Gateway
from cellrace_store.schema.purposes import Race
from cellrace_store.schema.room_log import RoomRecord, Rules

DAILY, OTHER = 777_777, 5


def race(source, deal):
    return RoomRecord(Race(), "freecell", source, deal, None, Rules(), 0, 1, "lobby", 0)


@pytest.mark.parametrize(
    ("source", "deal", "is_proved", "is_settled"),
    [
        ("chosen", OTHER, True, False),
        ("drawn", OTHER, True, False),
        ("chosen", DAILY, True, True),
        ("drawn", DAILY, True, True),
        ("drawn", None, True, True),
        ("daily", None, True, True),
        ("daily", OTHER, True, True),
        ("chosen", OTHER, False, True),
    ],
)
async def test_attempts_are_skipped_only_where_they_cannot_count(
    store, source, deal, is_proved, is_settled
):
    for back, day in enumerate(reversed(store.clock.open_days()) if is_proved else ()):
        await store.deals.set_day(day, DAILY + back)
    viewers = Gateway(store, rate_limits=False).viewers
    viewer, whole = await viewers.of_game("p", race(source, deal)), await viewers.settle("p")
    assert (viewer == whole) == is_settled
    assert viewer.secret_day(None, deal) == whole.secret_day(None, deal)
