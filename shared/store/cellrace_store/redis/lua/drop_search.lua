#!lua
-- Takes a search out of the queue, with the note of who asked for it.
redis.call('ZREM', KEYS[1], ARGV[1])
redis.call('HDEL', KEYS[2], ARGV[1])
