"""How many connections each process holds to the nodes of a Redis Cluster."""

import secrets
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.memory import play_out
from loadtests.bench.player import Ledger, Player
from loadtests.cluster import RedisCluster
from loadtests.lines import endless_line
from loadtests.stack import SERVICES, cellrace

MOVES_A_GAME = 4
MOST_A_NODE = {"gateway": 4}


async def links(*, partitions: int = 256, players: int = 2000) -> list[Figure]:
    """The links of a gateway, a worker and the daily service, after games on every partition."""
    ledger, figures = Ledger(), []

    async def play(player: Player) -> None:
        await player.enter(t="create", mode="solo", deal=1, key=secrets.token_hex(12))
        await play_out(player, [*islice(endless_line(1), MOVES_A_GAME - 1), "resign"])

    with (
        TemporaryDirectory() as folder,
        RedisCluster(Path(folder)) as cluster,
        cellrace(redis=cluster.url, partitions=partitions) as stack,
    ):
        async with traffic.connected([Player(stack.url, ledger) for _ in range(players)]) as crowd:
            await traffic.for_each(crowd, play)
            await ledger.settle()
            for service in SERVICES:
                by_port = _links_by_port(stack.processes()[service][0])
                counts = [by_port[node.port] for node in cluster.nodes]
                name, spread = f"{service}: the most links to one node", (min(counts), max(counts))
                figures.append(Figure(name, max(counts), "", MOST_A_NODE.get(service), spread))
    return figures


def _links_by_port(process: psutil.Process) -> Counter[int]:
    return Counter(link.raddr.port for link in process.net_connections("tcp") if link.raddr)
