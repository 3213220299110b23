#!lua
-- Uses a transfer code up, for all but a retry with the same receipt. Returns its player.
local player, taker = string.match(redis.call('GET', KEYS[1]) or '', '^(%S+) ?(.*)')
if not player or (taker ~= '' and taker ~= ARGV[1]) then
  return nil
end
redis.call('SET', KEYS[1], player .. ' ' .. ARGV[1], 'KEEPTTL')
return player
