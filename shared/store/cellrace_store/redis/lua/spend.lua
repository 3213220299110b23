#!lua
-- Counts one use in a fixed window. Returns 0 past the allowance.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
local counter, allowance, window = KEYS[1], tonumber(ARGV[1]), ARGV[2]
if tonumber(redis.call('GET', counter) or 0) >= allowance then
  return 0
end
redis.call('INCR', counter)
redis.call('PEXPIRE', counter, window, 'NX')
return 1
