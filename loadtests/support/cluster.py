"""A real Redis Cluster on loopback, for tests and benchmarks."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from redis import Redis

from loadtests.support.processes import RedisServer, free_port, wait_for

SLOTS = 16_384


class ClusterNode(RedisServer):
    def __init__(self, folder: Path, program: str = "redis-server", **settings: object) -> None:
        # The default port of the cluster's bus, 10,000 higher, may be past the last one.
        self.bus_port = free_port()
        super().__init__(
            folder, program, cluster_enabled="yes", cluster_port=self.bus_port, **settings
        )


class RedisCluster:
    """Durable primaries that share the slots evenly. As a context, it runs until the exit."""

    def __init__(
        self, folder: Path, size: int = 3, program: str = "redis-server", **settings: object
    ) -> None:
        self._folder = folder
        self._size = size
        self._program = program
        self._settings = settings
        self._running = ExitStack()
        self.nodes: list[ClusterNode] = []

    @property
    def url(self) -> str:
        """That of the first node, from which a client learns of the others."""
        return self.nodes[0].url

    def __enter__(self) -> Self:
        with ExitStack() as running:
            for index in range(self._size):
                node = ClusterNode(self._folder / f"node-{index}", self._program, **self._settings)
                first, end = (SLOTS * share // self._size for share in (index, index + 1))
                running.enter_context(node)
                ask(node, "CLUSTER", "SET-CONFIG-EPOCH", index + 1)
                ask(node, "CLUSTER", "ADDSLOTSRANGE", first, end - 1)
                for earlier in self.nodes:
                    ask(earlier, "CLUSTER", "MEET", "127.0.0.1", node.port, node.bus_port)
                self.nodes.append(node)
            wait_for(self.is_whole, "the cluster's nodes to agree")
            self._running = running.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._running.close()

    def is_whole(self) -> bool:
        return all(b"cluster_state:ok" in ask(node, "CLUSTER", "INFO") for node in self.nodes)


def ask(node: RedisServer, *call: str | bytes | int) -> Any:
    """One node's own reply, unparsed and with no redirection followed."""
    with Redis.from_url(node.url, protocol=2) as client:
        return client.execute_command(*call)
