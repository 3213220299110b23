#!lua
-- Adds an entry to a command stream, unless it is full. Only a commit trims the stream.
local stream, bound, entry = KEYS[1], tonumber(ARGV[1]), ARGV[2]
if redis.call('XLEN', stream) >= bound then
  return 0
end
redis.call('XADD', stream, '*', 'c', entry)
return 1
