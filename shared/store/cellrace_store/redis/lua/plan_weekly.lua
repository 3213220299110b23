#!lua
-- Names a club's next weekly event, unless the plan has changed since it was read.
local club = KEYS[1]
local weekly, planned, next_planned = unpack(ARGV)
local stored = redis.call('HMGET', club, 'weekly', 'planned')
if stored[1] == weekly and (stored[2] or '') == planned then
  redis.call('HSET', club, 'planned', next_planned)
end
