"""What a host has at hand: the command, other programs, and a plain look into Redis."""

import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import redis

from cellrace.main import main
from loadtests.support.processes import CELLRACE, archive_of, environment

ROOT = Path(__file__).parents[2]
BRIEF_COMMANDS = ("admin", "backup", "new-archive", "repair", "restore", "status")


def program(name):
    found = shutil.which(name)
    assert found, f"{name} is not on PATH: scripts/test or scripts/test-extra installs it"
    return found


def cellrace(*arguments, **settings):
    """Run the command to its end. `settings` become CELLRACE_* variables."""
    arguments = list(map(str, arguments))
    if "--redis" in arguments:
        settings.setdefault("archive", archive_of(arguments[arguments.index("--redis") + 1]))
    variables = environment(**settings)
    if arguments[0] not in BRIEF_COMMANDS:
        return subprocess.run(
            [*CELLRACE, *arguments], env=variables, capture_output=True, text=True
        )
    # This spares a start of Python. The thread is for the command's own event loop.
    with (
        patch.dict(os.environ, variables, clear=True),
        patch.object(sys, "argv", ["cellrace", *arguments]),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as error,
        ThreadPoolExecutor(1) as thread,
    ):
        stop = thread.submit(main).exception()
    if not isinstance(stop, SystemExit):
        raise stop
    return subprocess.CompletedProcess(arguments, stop.code, out.getvalue(), error.getvalue())


def output_of(*arguments, **settings):
    done = cellrace(*arguments, **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal_of(*arguments, **settings):
    """The one line of a call that must be refused."""
    done = cellrace(*arguments, **settings)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


@contextmanager
def client_of(url):
    with redis.Redis.from_url(url, protocol=2) as client:
        yield client


def contents(client):
    """Every key's value, read with none of our code."""
    readers = {
        b"string": client.get,
        b"hash": client.hgetall,
        b"set": client.smembers,
        b"list": lambda key: client.lrange(key, 0, -1),
        b"zset": lambda key: client.zrange(key, 0, -1, withscores=True),
        b"stream": lambda key: (client.xrange(key), client.xinfo_stream(key)["last-generated-id"]),
    }
    # A key may expire between the scan and its read.
    kinds = ((key, client.type(key)) for key in client.scan_iter(count=1000))
    return {key: readers[kind](key) for key, kind in kinds if kind != b"none"}
