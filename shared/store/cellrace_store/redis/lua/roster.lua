#!lua
-- Lists the live workers, by Redis's clock. With a worker's id, it is that worker's heartbeat too.
local workers, worker, lifetime = KEYS[1], ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if worker then
  redis.call('ZREMRANGEBYSCORE', workers, '-inf', now)
  redis.call('ZADD', workers, now + lifetime, worker)
end
return redis.call('ZRANGEBYSCORE', workers, now, '+inf')
