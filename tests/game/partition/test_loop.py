"""A worker's loop, on a real Redis."""

from cellrace_client import Client
from cellrace_game.room import play
from tests.support.services import eventually, services
from tests.support.sockets import greeted_socket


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
