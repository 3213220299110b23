#!lua
-- Gives a player a recovery code. The last recovery can then no longer be retried.
-- A code that they already have is replaced only if `replace` is 1.
local code, device, replace = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], 'token:' .. device) == 0 then
  return 'signed_out'
end
if replace ~= '1' and redis.call('HEXISTS', KEYS[1], 'recovery') == 1 then
  return 'exists'
end
redis.call('HSET', KEYS[1], 'recovery', code, 'recovery_by', device)
redis.call('HDEL', KEYS[1], 'recovered')
return 'set'
