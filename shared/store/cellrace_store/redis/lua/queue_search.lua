#!lua
-- Queues a search unless it is queued already. Returns 0 where the queue is full.
local queue, subject, now, bound = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
if not redis.call('ZSCORE', queue, subject) then
  if redis.call('ZCARD', queue) >= bound then
    return 0
  end
  redis.call('ZADD', queue, now, subject)
end
return 1
