"""`cellrace serve`: starting, stopping, restarting, and wrong calls."""

import socket
import subprocess

import psutil
import pytest

from cellrace_client import Client
from loadtests.support.processes import CELLRACE, environment, free_port, has_ended, wait_for
from tests.support.games import ranked
from tests.support.lines import winning_line
from tests.support.stack import serve


def descendants(server):
    return psutil.Process(server.process.popen.pid).children(recursive=True)


def have_ended(processes):
    return all(map(has_ended, processes))


def refusal(*arguments, **variables):
    ran = subprocess.run(
        [*CELLRACE, *map(str, arguments)],
        env=environment() | variables,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1), ran.stderr
    return ran.stderr


async def test_a_game_outlives_each_child_and_a_result_outlives_the_server(tmp_path):
    folder, port = tmp_path / ("a folder with a long name, " * 4), free_port()
    with serve(folder, port=port, stocked=False) as server:
        async with Client(server.url, patience=60) as client:
            room = await client.create(deal="daily")
            line = winning_line(room.state.deal)
            children = psutil.Process(server.process.popen.pid).children()
            assert len(children) == 4
            for child, move in zip(children, line, strict=False):
                child.kill()
                await room.play(move)
            for move in line[len(children) :]:
                tally = await room.play(move)
        assert "in use" in refusal("serve", "--port", 0, "--data", server.data)
        left = descendants(server)
        server.process.kill()

    with serve(folder, port=port) as server:
        wait_for(lambda: have_ended(left), "the first server's children to end")
        async with Client(server.url, token=client.token) as client:
            (entry,) = await ranked(client, room.state.day, 1)
        assert (entry["player"]["id"], entry["tally"]["score"]) == (client.player.id, tally.score)
        left = descendants(server)
    assert server.process.popen.returncode == 0
    assert have_ended(left)


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        line = refusal("serve", "--port", port, "--gateways", 2, "--data", tmp_path)
    assert f"port {port} on 127.0.0.1 is in use" in line


def test_a_missing_redis_gets_one_line(tmp_path):
    assert "redis-server is not on PATH" in refusal(
        "serve", "--port", 0, "--data", tmp_path, PATH=""
    )


def test_an_unreachable_redis_gets_one_line_without_its_password():
    url = f"redis://:secret@127.0.0.1:{free_port()}"
    line = refusal("serve", "--port", 0, "--redis", url, "--archive", "sqlite:////none")
    assert "cannot reach Redis" in line
    assert "secret" not in line


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["serve", "--workers", 0], {}, "--workers"),
        (["serve"], {"CELLRACE_PORT": "http"}, "CELLRACE_PORT"),
        (["serve", "--proxies", "anyone"], {}, "--proxies"),
        (["game"], {}, "--redis"),
        (["daily", "--redis", "localhost", "--archive", "sqlite:////none"], {}, "redis://"),
        (["serve", "--port", 0, "--redis", "unix:///none"], {}, "add --archive"),
        (["status", "--redis", "unix:///none"], {}, "add --archive"),
        (["bot", "nowhere"], {}, "http://"),
    ],
)
def test_a_wrong_call_gets_one_line(arguments, variables, cause):
    assert cause in refusal(*arguments, **variables)
