#!lua
-- Stamps a new store with its format, and raises the count of partitions. It never lowers it.
local meta, format, partitions = KEYS[1], ARGV[1], tonumber(ARGV[2])
redis.call('HSETNX', meta, 'format', format)
if tonumber(redis.call('HGET', meta, 'partitions') or 0) < partitions then
  redis.call('HSET', meta, 'partitions', partitions)
end
