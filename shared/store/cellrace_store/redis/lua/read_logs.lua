#!lua flags=no-writes
-- The first of some logs of a partition. It stops at a bound in bytes, because moves wait meanwhile.
local found, bytes = {}, 0
for i, key in ipairs(KEYS) do
  found[i] = redis.call('GET', key)
  bytes = bytes + (found[i] and #found[i] or 0)
  if bytes > tonumber(ARGV[1]) then
    break
  end
end
return found
