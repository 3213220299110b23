#!lua
-- Sets fields of a moderators' case, which it opens if need be. Returns 0 if the queue is full.
local queue, case = KEYS[1], KEYS[2]
local id, now, most_cases, most_fields = unpack(ARGV, 1, 4)
if not redis.call('ZSCORE', queue, id) then
  if redis.call('ZCARD', queue) >= tonumber(most_cases) then
    return 0
  end
  redis.call('ZADD', queue, now, id)
end
if redis.call('HLEN', case) < tonumber(most_fields) then
  redis.call('HSET', case, unpack(ARGV, 5))
end
return 1
