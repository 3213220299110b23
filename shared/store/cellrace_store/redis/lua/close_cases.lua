#!lua flags=allow-oom
-- KEYS: the queue, then the cases whose ids are ARGV. Returns how many of them were open.
redis.call('DEL', unpack(KEYS, 2))
return redis.call('ZREM', KEYS[1], unpack(ARGV))
