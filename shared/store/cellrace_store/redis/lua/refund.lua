#!lua flags=allow-oom
-- Gives one use back, unless its window has passed.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
if tonumber(redis.call('GET', KEYS[1]) or 0) > 0 then
  redis.call('DECR', KEYS[1])
end
