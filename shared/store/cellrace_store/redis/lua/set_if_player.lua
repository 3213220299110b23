#!lua
-- Sets a field in one of a player's hashes, unless the player has been deleted or has expired.
local account, hash, field, value = KEYS[1], KEYS[2], ARGV[1], ARGV[2]
if redis.call('EXISTS', account) == 0 then
  return 0
end
redis.call('HSET', hash, field, value)
return 1
