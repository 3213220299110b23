#!lua flags=allow-oom
-- Drops a day that the archive has, with the marks (scored 1) of those erased while it was sealed.
local state, hidden = unpack(KEYS)
redis.call('HSET', state, 'stage', 'archived')
redis.call('ZREMRANGEBYSCORE', hidden, 1, 1)
redis.call('UNLINK', unpack(KEYS, 3))
