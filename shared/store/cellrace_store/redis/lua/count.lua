#!lua flags=allow-oom
-- Adds one to a field of a hash, which lives for ARGV[2] from its first count.
redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
redis.call('PEXPIRE', KEYS[1], ARGV[2], 'NX')
