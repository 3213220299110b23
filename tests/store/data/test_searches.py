"""The queues of pars and reviews."""

from cellrace_protocol.bodies.study import Review
from cellrace_store import keys
from cellrace_store.data import searches
from cellrace_store.data.searches import REVIEW_MS, TAKEN_MS


async def turns(store, count):
    """Give each search that is taken a turn that does not finish it."""
    taken = []
    for _ in range(count):
        store.clock.offset += 10
        taken.append((await store.reviews.take()).subject)
        await store.reviews.put(taken[-1], Review("working", 0, 9))
    return taken


async def test_new_searches_go_first_and_then_askers_take_turns(store):
    for subject in ("a1", "a2", "a3"):
        await store.reviews.ask(subject, "ann")
    assert await turns(store, 3) == ["a1", "a2", "a3"]
    await store.reviews.ask("b1", "bob")
    assert await turns(store, 6) == ["b1", "a1", "b1", "a2", "b1", "a3"]


async def test_a_search_whose_taker_died_falls_due_again(store):
    await store.reviews.ask("a1", "ann")
    assert await store.reviews.take() == ("a1", 1)
    assert await store.reviews.take() is None
    store.clock.offset += TAKEN_MS
    assert await store.reviews.take() == ("a1", 1)


async def test_the_queue_is_bounded_and_an_ended_search_leaves_only_its_result(store, monkeypatch):
    monkeypatch.setattr(searches, "QUEUED", 1)
    assert [await store.reviews.ask(each, "ann") for each in ("a", "b", "a")] == [True, False, True]
    await store.reviews.put("a", Review("done", 9, 9))
    result = keys.search_result("review", "a")
    assert await store.connection.call("KEYS", "*search*") == [result.encode()]
    assert 0 < await store.connection.call("PTTL", result) <= REVIEW_MS
