#!lua flags=allow-oom
-- Keeps a worker on the roster, and lists the live ones, by Redis's clock.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
local workers, worker, lifetime = KEYS[1], ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', workers, '-inf', now)
-- A heartbeat from the future was made before the clock was set back.
redis.call('ZREMRANGEBYSCORE', workers, now + 2 * lifetime, '+inf')
redis.call('ZADD', workers, now + lifetime, worker)
return redis.call('ZRANGE', workers, 0, -1)
