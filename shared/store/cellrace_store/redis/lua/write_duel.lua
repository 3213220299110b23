#!lua
-- Runs the calls that store a duel and its entries in lists. It returns 0, and does nothing, if the
-- duel or a player's list of undecided duels has changed since it was read.
-- KEYS: the duel, that list, and all that the calls touch.
-- ARGV: the duel as it was read, the list's ids joined (or "*" for any), and the calls, each after
-- its length.
local duel, undecided = KEYS[1], KEYS[2]
local stored, ids = ARGV[1], ARGV[2]
if (redis.call('GET', duel) or '') ~= stored then
  return 0
end
if ids ~= '*' and table.concat(redis.call('ZRANGE', undecided, 0, -1)) ~= ids then
  return 0
end
local at = 3
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return 1
