#!lua flags=allow-oom
-- Replaces a process's report, also in a full Redis, when the host most needs to see it.
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
