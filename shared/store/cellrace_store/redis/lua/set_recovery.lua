#!lua
-- Replaces a player's recovery code. The last recovery can then no longer be retried.
local code, device = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], 'token:' .. device) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], 'recovery', code, 'recovery_by', device)
redis.call('HDEL', KEYS[1], 'recovered')
return 1
