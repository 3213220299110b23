"""Finding a player's game, and who the racers are."""

from tests.support.services import eventually


async def test_only_a_game_that_is_in_some_list_is_told_to_others(race, connect, http):
    hidden, ann, _ = await race(deal=1)
    listed, cara, _ = await race(deal=1, listed=True)
    dan = await connect()
    daily = await dan.ask("create", mode="solo", deal="daily")

    async def room_of(player, who=None):
        return (await http(f"GET /api/players/{player.id}/playing", who)).json()["room"]

    assert await eventually(lambda: room_of(cara), 20) == listed["room"]
    assert await eventually(lambda: room_of(dan), 20) == daily["room"]
    assert await eventually(lambda: room_of(ann, ann), 20) == hidden["room"]
    assert await room_of(ann) is await room_of(ann, cara) is None

    async def has_stopped():
        return await room_of(cara) is None

    await cara.play(listed["room"], ["resign"])
    await eventually(has_stopped, 20)
    assert (await http("GET /api/players/nobody/playing")).status_code == 404


async def test_two_racers_come_with_the_record_of_their_races(race, http):
    room, ann, bob = await race(deal=1)
    await ann.play(room["room"], ["resign"])
    await bob.play(room["room"], ["resign"])

    async def has_met():
        return (await http(f"GET /api/players/{bob.id}/against", ann)).json()["races"]

    await eventually(has_met, 20)
    racers = (await http(f"GET /api/rooms/{room['room']}/racers")).json()
    assert racers == {"ratings": [], "record": {"played": 1, "ahead": 0, "behind": 0}}
