#!lua
-- Draws a deal other than the given one, with its line.
-- A low pool keeps it, so that a rush never empties it.
local pool, floor, other_than = KEYS[1], tonumber(ARGV[1]), ARGV[2]
for _, deal in ipairs(redis.call('HRANDFIELD', pool, 2)) do
  if deal ~= other_than then
    local line = redis.call('HGET', pool, deal)
    if redis.call('HLEN', pool) > floor then
      redis.call('HDEL', pool, deal)
    end
    return {deal, line}
  end
end
return false
