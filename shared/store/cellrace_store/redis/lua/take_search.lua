#!lua
-- Takes the oldest search that is due. It falls due again if its taker does not finish in time.
local queue, now, again_at = KEYS[1], ARGV[1], ARGV[2]
local subject = redis.call('ZRANGEBYSCORE', queue, '-inf', now, 'LIMIT', 0, 1)[1]
if subject then
  redis.call('ZADD', queue, again_at, subject)
end
return subject or false
