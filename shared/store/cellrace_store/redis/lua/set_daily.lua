#!lua
-- Gives a day its deal, unless it has one or the number was used, and takes it out of the pools.
local days, numbers, day, deal = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
if redis.call('HEXISTS', days, day) == 1 or redis.call('SADD', numbers, deal) == 0 then
  return 0
end
redis.call('HSET', days, day, deal)
for i = 3, #KEYS do
  redis.call('HDEL', KEYS[i], deal)
end
return 1
