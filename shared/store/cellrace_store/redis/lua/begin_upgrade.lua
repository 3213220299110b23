#!lua flags=allow-oom
-- Stamps an older store with the new format, and marks its upgrade as unfinished.
local meta, format, mark = KEYS[1], tonumber(ARGV[1]), ARGV[2]
if tonumber(redis.call('HGET', meta, 'format')) < format then
  redis.call('HSET', meta, 'format', format, mark, 1)
end
