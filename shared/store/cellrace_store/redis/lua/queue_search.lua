#!lua
-- Queues a search unless it is queued already. Returns 0 where the queue is full.
-- `askers` has who asked for each search, after a + until it is first taken.
local queue, askers = KEYS[1], KEYS[2]
local subject, asker, now, bound = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
if not redis.call('ZSCORE', queue, subject) then
  if redis.call('ZCARD', queue) >= bound then
    return 0
  end
  redis.call('ZADD', queue, now, subject)
  redis.call('HSET', askers, subject, '+' .. asker)
end
return 1
