#!lua flags=no-writes
-- Some of a partition's logs, each followed by the life that it has left. It stops at a bound in
-- bytes, because moves wait while it runs.
local found, bytes = {}, 0
for i, key in ipairs(KEYS) do
  local log = redis.call('GET', key)
  found[2 * i - 1], found[2 * i] = log, redis.call('PTTL', key)
  bytes = bytes + (log and #log or 0)
  if bytes > tonumber(ARGV[1]) then
    break
  end
end
return found
