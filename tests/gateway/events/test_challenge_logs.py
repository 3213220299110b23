"""Challenges as an earlier version stored them, with the stranger as an entrant."""

import pytest

from cellrace_protocol.shapes import Tally
from cellrace_store.schema import event_log as log
from cellrace_store.schema.event_state import applied

WON = Tally("won", 52, 40, 0, 0, 1100)


@pytest.mark.parametrize("later", [[], [log.Left("stranger", True)]])
def test_a_stored_challenge_opens_without_the_stranger(later):
    state = applied(
        None,
        [
            log.Founded(0, "host", log.Terms("Title", "open", "chosen", [1], challenge="room")),
            log.Began(0),
            log.Entered("stranger", False),
            log.Dealt("stranger", 1, "room", 0),
            log.Finished("stranger", 1, WON, 61_000),
            log.Entered("friend", False),
            *later,
        ],
    )
    assert list(state.entrants) == ["friend"]
    assert (state.to_beat.tally, state.to_beat.time) == (WON, 61_000)
