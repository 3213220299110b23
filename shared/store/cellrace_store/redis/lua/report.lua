#!lua flags=allow-oom
-- Replaces a process's report, also in a full Redis, when the host most needs to see it.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
