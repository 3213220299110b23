#!lua flags=no-writes
-- Each of a partition's logs, followed by the life that it has left.
local found = {}
for i, log in ipairs(KEYS) do
  found[2 * i - 1], found[2 * i] = redis.call('GET', log), redis.call('PTTL', log)
end
return found
