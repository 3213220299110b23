#!lua
-- Writes a race's new ratings together with its id, unless a skill has changed since it was read.
-- KEYS: three, then each player's history. ARGV: three, then five for each player.
local skills, ladder, race = unpack(KEYS, 1, 3)
local changes, lifetime, history_bound = unpack(ARGV, 1, 3)
if redis.call('EXISTS', race) == 1 then
  return 1
end
for i = 4, #ARGV, 5 do
  if (redis.call('HGET', skills, ARGV[i]) or '') ~= ARGV[i + 1] then
    return 0
  end
end
for i = 4, #ARGV, 5 do
  local player, _, skill, rating, change = unpack(ARGV, i, i + 4)
  local history = KEYS[4 + (i - 4) / 5]
  redis.call('HSET', skills, player, skill)
  redis.call('ZADD', ladder, rating, player)
  redis.call('RPUSH', history, change)
  redis.call('LTRIM', history, -history_bound, -1)
end
redis.call('SET', race, changes, 'PX', lifetime)
return 1
