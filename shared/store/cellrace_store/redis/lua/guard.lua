#!lua
-- Notes a room or a round in each of a deal's sets of guards, until a time. A set drops the guards
-- that have run out, and past its bound those that will run out first. It expires with its last.
local guard, now, ends_at, bound = unpack(ARGV)
for _, guards in ipairs(KEYS) do
  redis.call('ZADD', guards, 'GT', ends_at, guard)
  redis.call('ZREMRANGEBYSCORE', guards, '-inf', now)
  redis.call('ZREMRANGEBYRANK', guards, 0, -bound - 1)
  local last = redis.call('ZRANGE', guards, -1, -1, 'WITHSCORES')[2]
  if last then
    redis.call('PEXPIRE', guards, math.ceil(last - now))
  end
end
