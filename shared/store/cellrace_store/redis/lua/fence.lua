#!lua flags=allow-oom
-- Raises a partition's epoch, and holds for good the lease of an earlier format.
local old_lease, state = KEYS[1], KEYS[2]
if redis.call('SET', old_lease, 'upgraded', 'GET') ~= 'upgraded' then
  redis.call('HINCRBY', state, 'epoch', 1)
end
