#!lua flags=allow-oom
-- Seals a closed day against change, unless an attempt runs or has begun since they were counted.
local state, _, attempts, _, running = unpack(KEYS)
if redis.call('ZCARD', running) > 0 or redis.call('HLEN', attempts) ~= tonumber(ARGV[1]) then
  return 0
end
redis.call('HSETNX', state, 'stage', 'sealed')
return 1
