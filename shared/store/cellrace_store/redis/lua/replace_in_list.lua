#!lua
-- Replaces an element of a list, wherever it now stands, unless another process has done so.
local index = redis.call('LPOS', KEYS[1], ARGV[1])
if index then
  redis.call('LSET', KEYS[1], index, ARGV[2])
end
