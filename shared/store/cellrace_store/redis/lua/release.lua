#!lua flags=allow-oom
-- Gives a lease up. The epoch rises, so that a commit in flight cannot bring the lease back.
local lease, state, epoch = KEYS[1], KEYS[2], ARGV[1]
if redis.call('HGET', state, 'epoch') == epoch then
  redis.call('HINCRBY', state, 'epoch', 1)
  redis.call('DEL', lease)
end
