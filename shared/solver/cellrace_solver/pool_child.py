"""The process behind a `SolverPool`: it runs the calls that arrive on a socket, one at a time."""

import os
import pickle
import queue
import signal
import socket
import struct
import sys
import threading
import traceback
from typing import BinaryIO

from cellrace_solver.search import warm_up

# Each message is a pickle, preceded by its length.
LENGTH = struct.Struct("!I")
# About a tenth of a busy core. At 19, a hint on a busy machine would get too little to finish.
NICENESS = 10


def main(descriptor: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = socket.socket(fileno=descriptor)
    calls: queue.Queue[bytes] = queue.Queue(maxsize=1)
    threading.Thread(target=_listen, args=(parent.makefile("rb"), calls), daemon=True).start()
    # Priority drops only afterwards: on a busy machine start-up would otherwise take too long.
    warm_up()
    os.nice(NICENESS)
    while True:
        answer = _answer(calls.get())
        try:
            parent.sendall(LENGTH.pack(len(answer)) + answer)
        except OSError:
            return


def _listen(parent: BinaryIO, calls: queue.Queue[bytes]) -> None:
    """Pass calls on. The socket closes however the parent ends, and that ends a search too."""
    try:
        while header := parent.read(LENGTH.size):
            calls.put(parent.read(LENGTH.unpack(header)[0]))
    finally:
        os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        request, seconds = pickle.loads(call)
        function, arguments = pickle.loads(request)
        return pickle.dumps((function(*arguments, *seconds), None))
    except Exception as error:
        error.add_note(f"In the solver's process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


if __name__ == "__main__":
    main(int(sys.argv[1]))
