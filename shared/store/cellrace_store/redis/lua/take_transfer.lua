#!lua
-- Uses a transfer code up, for all but a retry with the same receipt. Returns "PLAYER:DEVICE",
-- which made it.
local origin, taker = string.match(redis.call('GET', KEYS[1]) or '', '^(%S+) ?(.*)')
if not origin or (taker ~= '' and taker ~= ARGV[1]) then
  return nil
end
redis.call('SET', KEYS[1], origin .. ' ' .. ARGV[1], 'KEEPTTL')
return origin
