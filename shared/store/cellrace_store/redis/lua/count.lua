#!lua flags=allow-oom
-- Adds ARGV[3] to a field of a hash, which lives for ARGV[2] from its first count.
redis.call('HINCRBY', KEYS[1], ARGV[1], ARGV[3])
redis.call('PEXPIRE', KEYS[1], ARGV[2], 'NX')
