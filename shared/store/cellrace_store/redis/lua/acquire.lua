#!lua
-- Takes a partition's lease under a new epoch, which fences every earlier commit in flight.
local lease, state, worker, lifetime = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
local holder = redis.call('GET', lease)
if holder and holder ~= worker then
  return false
end
redis.call('SET', lease, worker, 'PX', lifetime)
redis.call('HSETNX', state, 'cursor', '0-0')
redis.call('HINCRBY', state, 'epoch', 1)
local held, time = redis.call('HMGET', state, 'epoch', 'cursor'), redis.call('TIME')
return {held[1], held[2], time[1], time[2]}
