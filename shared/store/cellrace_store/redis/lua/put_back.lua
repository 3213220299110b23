#!lua
-- Sees that a log stays in Redis for at least a while. Returns 0 if it is neither there nor given.
local log, lifetime, contents = KEYS[1], ARGV[1], ARGV[2]
if contents then
  redis.call('SET', log, contents, 'NX', 'PX', lifetime)
end
redis.call('PEXPIRE', log, lifetime, 'GT')
return redis.call('EXISTS', log)
