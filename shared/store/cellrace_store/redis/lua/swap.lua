#!lua flags=allow-oom
-- Sets a key to `new` only if it still holds `old`. An empty text stands for no key.
local key, old, new = KEYS[1], ARGV[1], ARGV[2]
if (redis.call('GET', key) or '') ~= old then
  return 0
end
if new == '' then
  redis.call('DEL', key)
else
  redis.call('SET', key, new)
end
return 1
