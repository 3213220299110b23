"""The Python client."""

import asyncio
import random

import pytest
from websockets.asyncio.server import serve

from cellrace_client import Client, RequestError
from cellrace_engine import Game
from cellrace_store.schema.room_log import line_of
from loadtests.support.processes import free_port
from tests.support.lines import winning_line


@pytest.mark.parametrize("variant", ["freecell", "seahaven"])
async def test_the_board_follows_moves_automoves_and_undos(server, variant):
    async with Client(server.url) as client:
        room, game, chance = (
            await client.create(deal=7, variant=variant),
            Game(7, variant),
            random.Random(1),
        )
        for move in winning_line(7, variant)[:-1]:
            for command in [move, "undo", move] if chance.random() < 0.5 else [move]:
                game.play(command)
                assert (await room.play(command)).score == game.score
                assert room.seat.board.columns == [list(each) for each in game.board.columns]
                assert room.seat.board.cells == list(game.board.cells)
                assert room.seat.board.homes == dict(game.board.homes)


async def test_a_refusal_raises_and_play_goes_on(server):
    async with Client(server.url, name="Ann") as client:
        room = await client.create(deal=1)
        with pytest.raises(RequestError) as caught:
            await room.play("ah")
        assert caught.value.code == "source_empty"
        assert (await room.play("6a")).moves == 1
        assert room.seat.player.name == "Ann"


async def test_it_reconnects_and_resends_by_itself(server):
    async with Client(server.url) as player, Client(server.url, anonymous=True) as spectator:
        room = await player.create(deal=1)
        watched = await spectator.watch(room.id)
        line = winning_line(1)
        for index, move in enumerate(line):
            playing = asyncio.create_task(room.play(move))
            if index % 7 == 3:
                for _ in range(index // 7):
                    await asyncio.sleep(0)
                for client in (player, spectator):
                    if socket := client._channel._socket:
                        socket.transport.abort()
            await playing
        await watched.ended()
        assert watched.state.seats[0].tally == room.seat.tally
        assert (await player.http("GET", f"/api/rooms/{room.id}"))["seats"][0]["commands"] == line


async def test_wrong_calls_name_their_cause(server):
    for url, options, code in [
        (server.url, {"token": "wrong"}, "unauthorized"),
        (server.url, {"name": "x" * 25}, "bad_message"),
        (f"http://127.0.0.1:{free_port()}", {}, "unavailable"),
        ("127.0.0.1", {}, "bad_message"),
    ]:
        with pytest.raises(RequestError, match=code):
            async with Client(url, **options):
                pass
    async with Client(server.url) as client:
        with pytest.raises(RequestError, match="no option 'seat'"):
            await client.create("race", seat=3)


async def test_a_move_chosen_on_another_position_is_refused_and_the_true_one_loaded(server):
    async with Client(server.url) as client, Client(server.url, token=client.token) as tab:
        room = await client.create(deal=1)
        other = await tab.join(room.id)
        await room.play("6a")
        await other.until(lambda state: state.seats[0].seq == 1)
        # As if it had played `1a`, of which the server never heard.
        other.seat.line = line_of(["1a"])
        with pytest.raises(RequestError, match="out_of_order"):
            await other.play("6b")
        assert (await other.play("6b")).moves == 2


async def test_every_wait_of_a_deleted_player_ends_with_the_cause(server):
    async with Client(server.url, patience=300) as client:
        room = await client.create("race")
        event = await client.create_event("Never", pace="live", deals=1)
        await client.http("DELETE", "/api/me")
        for wait in room.started, lambda: event.until(lambda state: False), client.create:
            with pytest.raises(RequestError, match="unauthorized"):
                await wait()


async def test_a_redirect_to_a_socket_is_followed_and_one_to_a_page_is_explained(server):
    def redirect(connection, request):
        response = connection.respond(302, "")
        response.headers["Location"] = place
        return response

    async with (
        Client(server.url, name="Moved") as player,
        serve(None, "127.0.0.1", 0, process_request=redirect) as proxy,
    ):
        url = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        place = f"{server.url.replace('http', 'ws')}/ws"
        async with Client(url, token=player.token) as client:
            assert client.player.name == "Moved"
        place = f"{server.url}/sign-in"
        with pytest.raises(RequestError, match="redirects to"):
            async with Client(url, token=player.token):
                pass
