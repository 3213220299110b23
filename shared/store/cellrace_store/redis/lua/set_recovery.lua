#!lua
-- Replaces a player's recovery code. The last recovery can then no longer be retried.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], 'recovery', ARGV[1])
redis.call('HDEL', KEYS[1], 'recovered')
return 1
