#!lua
-- Puts an event among a player's, unless the player is gone. The list lives as long as they do.
local account, events = unpack(KEYS)
local event, at, bound = unpack(ARGV)
local left = redis.call('PTTL', account)
if left == -2 then
  return
end
redis.call('ZADD', events, at, event)
redis.call('ZREMRANGEBYRANK', events, 0, -bound - 1)
if left > 0 then
  redis.call('PEXPIRE', events, left)
end
