"""Deals that are proved once for all of a runner's servers.

A new store would prove its own at low priority, which beside other runners takes most of a test.
"""

from functools import cache
from itertools import count, islice

from cellrace_daily.dealer import DEALS_A_ROUND
from cellrace_solver import tasks
from cellrace_store.data.deals import POOL_SIZES, Pool


@cache
def proved_pools():
    """For each pool's key, enough deals that the daily service has none to add."""
    numbers, pools = count(100_000), {pool: [] for pool in POOL_SIZES}
    for pool, proved in pools.items():
        while len(proved) <= POOL_SIZES[pool] - DEALS_A_ROUND:
            some = list(islice(numbers, 4))
            if pool.difficulty is None:
                proved += tasks.prove(pool.variant, some)
            else:
                for difficulty, graded in tasks.grade(some).items():
                    pools[Pool(pool.variant, difficulty)] += graded
    return {
        pool.key: {deal: " ".join(line) for deal, line in proved[: POOL_SIZES[pool]]}
        for pool, proved in pools.items()
    }


def stock(client):
    """Fill the empty pools of a store, through a Redis client."""
    for key, deals in proved_pools().items():
        if not client.exists(key):
            client.hset(key, mapping=deals)
