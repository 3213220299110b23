#!lua flags=allow-oom
-- Raises a partition's epoch, and holds its lease of format 1 for good. Format 2 has another key.
local old_lease, state = KEYS[1], KEYS[2]
if redis.call('SET', old_lease, 'upgraded', 'GET') ~= 'upgraded' then
  redis.call('HINCRBY', state, 'epoch', 1)
end
