#!lua flags=allow-oom
-- Writes to the replicas, so that a WAIT on this link covers all that the node has taken so far.
redis.set_repl(redis.REPL_REPLICA)
redis.call('SET', KEYS[1], 1, 'PX', 10000)
