#!lua flags=allow-oom
-- Returns the salt for hashes of addresses. The given one takes the place of one that has expired.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'GET', 'PX', ARGV[2]) or ARGV[1]
