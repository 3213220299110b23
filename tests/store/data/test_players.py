"""A player's lists of games."""

import pytest
from msgspec.structs import replace

from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.shapes import Tally


@pytest.mark.parametrize(
    ("tally", "won"), [(Tally("won", 52, 40, 0, 0, 1140), 1), (Tally("resigned", 0, 0, 0, 0, 0), 0)]
)
async def test_a_game_counts_once_and_a_late_start_does_not_make_it_run_again(store, tally, won):
    player = (await store.players.create("Ann")).id
    running = GameSummary("0-aaaaaaaaaaaa", 0, "solo", "freecell", None, False, started_at=1000)
    ended = replace(running, ended_at=2000, deal=1, tally=tally)
    await store.games.index(player, running, counted=True)
    assert await store.games.running(player) == [running]
    for game in (ended, running, ended, running):
        await store.games.index(player, game, counted=True)
    assert await store.games.running(player) == []
    assert await store.games.ended(player) == (1, [ended])
    account = await store.players.account(player)
    assert (account.played, account.won) == (1, won)
