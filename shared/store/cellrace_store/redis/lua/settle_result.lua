#!lua flags=allow-oom
-- Takes a handled result out of its stream.
local stream, group, entry = KEYS[1], ARGV[1], ARGV[2]
redis.call('XACK', stream, group, entry)
redis.call('XDEL', stream, entry)
