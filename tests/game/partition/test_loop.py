"""A worker's loop, on a real Redis."""

import asyncio

from cellrace_client import Client
from cellrace_game.partition import cache
from cellrace_game.room import play
from cellrace_store import keys
from cellrace_store.partition.sender import deliver
from cellrace_store.schema.commands import Play
from cellrace_store.schema.purposes import Race
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord, encode_record
from tests.support.services import eventually, services
from tests.support.sockets import call, greeted_socket


async def test_a_fault_in_one_room_is_answered_and_spoils_nothing(redis_url, monkeypatch, caplog):
    move = play.move

    def fail_after_applying(room, index, command, *rest):
        move(room, index, command, *rest)
        if command == "6b":
            raise RuntimeError("a bug")

    monkeypatch.setattr(play, "move", fail_after_applying)
    async with services(redis_url) as site, greeted_socket(site.url) as socket:
        room = (await socket.ask("create", mode="solo", deal=1))["room"]
        for seq, command in [(1, "6a"), (2, "6b"), (2, "6c")]:
            await socket.send("play", room=room, seq=seq, move=command)
        answers = [(await socket.next(seq=seq)).get("code") for seq in (1, 2, 2)]
        assert answers == [None, "unavailable", None]
        assert (await site.store.logs.record(room)).seats[0].commands == ["6a", "6c"]
    assert "a bug" in caplog.text


async def test_a_bot_races_to_a_win_in_its_own_time(redis_url):
    async with services(redis_url) as site, Client(site.url) as client:
        room = await client.create("race", bot="swift", deal=1)
        await room.ready()
        await room.started()

        async def has_script():
            return (await site.store.logs.record(room.id)).seats[1].script

        script = await eventually(has_script, 120)
        site.set_time(room.state.starts_at + script[-1][0])
        await room.until(lambda state: state.seats[1].place == 1)
        assert room.state.seats[1].tally.status == "won"
        assert (await room.play("6a")).moves == 1


async def stored_race(store, room, phase, players):
    """A race in which each player has made 5,000 commands."""
    commands = ["6a", "undo"] * 2500 + ["resign"] * (phase == "ended")
    record = RoomRecord(Race(), "freecell", "chosen", 1, None, Rules(8, 86_400), 0, 1, phase)
    record.starts_at = store.clock.now()
    record.seats = [
        SeatRecord(each, commands=commands, times=[0] * len(commands)) for each in players
    ]
    await store.connection.call("SET", keys.log(room), encode_record(record))


async def test_a_long_room_is_loaded_beside_the_partitions_other_moves(redis_url, monkeypatch):
    async with services(redis_url) as site, greeted_socket(site.url) as socket:
        short = (await socket.ask("create", mode="solo", deal=1))["room"]
        long = keys.new_room_id(keys.partition_of(short))
        rivals = [(await site.store.players.create("Rival")).id for _ in range(7)]
        await stored_race(site.store, long, "playing", [socket.id, *rivals])
        moves = [(long, 5001, "6a"), (short, 1, "6a"), (long, 5002, "6b")]
        # The replay is held, so that the order of the two rooms' moves does not depend on speed.
        may_replay, replay = asyncio.Event(), cache._game

        async def held(record, index):
            await may_replay.wait()
            return await replay(record, index)

        monkeypatch.setattr(cache, "_game", held)
        await deliver(
            site.store.connection, [Play(room, None, socket.id, *rest) for room, *rest in moves]
        )
        await socket.next("played", room=short)
        may_replay.set()

        async def has_moved():
            return (await site.store.logs.record(long)).seats[0].commands[5000:] == ["6a", "6b"]

        await eventually(has_moved)


async def test_an_ended_room_and_the_list_of_rooms_are_read_with_no_worker(redis_url):
    async with services(redis_url) as site, greeted_socket(site.url) as socket:
        listed = (await socket.ask("create", mode="race", listed=True))["room"]
        await eventually(lambda: site.store.connection.call("ZCARD", keys.LISTED_OPEN))
        ended = keys.new_room_id(0)
        await stored_race(site.store, ended, "ended", [socket.id])
        for partition in range(site.store.partitions):
            own = keys.PartitionKeys(partition)
            await site.store.connection.many(
                [("SET", own.lease, "nobody"), ("HINCRBY", own.state, "epoch", 1)]
            )

        assert (await socket.ask("join", room=ended))["seats"][0]["tally"]["undos"] == 2500
        whole = (await call(site.url, "GET", f"/api/rooms/{ended}")).json()
        assert len(whole["seats"][0]["commands"]) == 5001
        rooms = (await call(site.url, "GET", "/api/rooms")).json()["rooms"]
        assert [room["room"] for room in rooms] == [listed]
