"""The queue for quick match."""

from msgspec import structs

from cellrace_game.changes import Changes
from cellrace_game.partition.match_queue import MatchQueue
from cellrace_store.schema.commands import MATCH_QUEUE, FindMatch, ListSeekers
from tests.game.table import ORIGIN, person


class Queue:
    def __init__(self):
        self.queue, self.pairings = MatchQueue(), {}

    def seek(self, now, name, rating=1500, source="drawn", rival=None, bot=False):
        """The names of the pair that this player is in, if any."""
        player = structs.replace(person(name), bot=bot)
        seek = FindMatch(MATCH_QUEUE, ORIGIN, name, player, rating, f"0-{name}", source, rival)
        self.queue.handle(seek, now, self.pairings, Changes())
        create = self.pairings.get(name)
        return create and "".join(player.id for player in create.players)

    def listed(self, now):
        out = Changes()
        self.queue.list_seekers(ListSeekers(MATCH_QUEUE, ORIGIN, None), now, out)
        return [seeker.player for seeker in out.updates[0][2].reply.seekers]


def test_the_nearest_rating_is_chosen():
    queue = Queue()
    for now, (name, rating) in enumerate([("a", 1500), ("b", 1590), ("c", 1420), ("d", 1550)]):
        assert queue.seek(now, name, rating) is None
    assert queue.seek(300, "a") == "ad"


def test_the_window_widens_as_the_wait_grows():
    queue, paired_at = Queue(), None
    for now in range(0, 10_000, 250):
        if queue.seek(now, "a", 1000) or queue.seek(now + 1, "b", 1800):
            paired_at = paired_at or now
    assert paired_at == 3000


def test_a_seeker_who_has_fallen_silent_is_not_paired():
    queue = Queue()
    queue.seek(0, "a")
    assert not any(queue.seek(now, "b") for now in range(1, 5000, 300))


def test_daily_and_drawn_seekers_do_not_meet():
    queue = Queue()
    assert not any(queue.seek(now, "a", source="daily") or queue.seek(now, "b") for now in range(5))


def test_a_chosen_rival_comes_before_a_nearer_rating():
    queue = Queue()
    queue.seek(0, "a")
    queue.seek(1, "b")
    assert queue.seek(2, "c", 2400, rival="a") is None
    assert queue.seek(300, "a") == "ac"


def test_a_challenger_is_paired_with_nobody_else():
    queue = Queue()
    assert not any(queue.seek(now, "a", rival="c") or queue.seek(now, "b") for now in range(5))


def test_neither_a_bot_nor_a_silent_seeker_is_listed_and_a_return_is_announced():
    queue = Queue()
    queue.seek(0, "a", source="daily")
    queue.seek(0, "b", bot=True)
    assert (queue.listed(1), queue.listed(2000)) == (["a"], [])
    queue.queue.take_changed_topics()
    queue.seek(2000, "a", source="daily")
    assert (queue.listed(2001), queue.queue.take_changed_topics()) == (["a"], {"seeks:"})
