#!lua
-- ARGV: the pool's bound, then deals and their lines. A day's number never enters a pool.
local pool, numbers, bound = KEYS[1], KEYS[2], tonumber(ARGV[1])
for i = 2, #ARGV, 2 do
  if redis.call('HLEN', pool) < bound and redis.call('SISMEMBER', numbers, ARGV[i]) == 0 then
    redis.call('HSET', pool, ARGV[i], ARGV[i + 1])
  end
end
