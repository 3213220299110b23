#!lua
-- Keeps the last 100 things that could not be read.
redis.call('LPUSH', KEYS[1], ARGV[1])
redis.call('LTRIM', KEYS[1], 0, 99)
