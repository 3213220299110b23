#!lua
-- Writes a race's new ratings together with its id. It returns 0, and does nothing, if a skill has
-- changed since it was read, or if the race may have moved to the archive since.
-- KEYS: five, then each player's history. ARGV: five, then five for each player.
local skills, ladder, hidden, archived_to, race = unpack(KEYS, 1, 5)
local changes, lifetime, history_bound, at, seen_archived_to = unpack(ARGV, 1, 5)
if redis.call('EXISTS', race) == 1 then
  return 1
end
local reached = redis.call('GET', archived_to) or '0'
if tonumber(at) <= tonumber(reached) and reached ~= seen_archived_to then
  return 0
end
for i = 6, #ARGV, 5 do
  if (redis.call('HGET', skills, ARGV[i]) or '') ~= ARGV[i + 1] then
    return 0
  end
end
for i = 6, #ARGV, 5 do
  local player, _, skill, score, change = unpack(ARGV, i, i + 4)
  local history = KEYS[6 + (i - 6) / 5]
  redis.call('HSET', skills, player, skill)
  if redis.call('HEXISTS', hidden, player) == 0 then
    redis.call('ZADD', ladder, score, player)
  end
  redis.call('RPUSH', history, change)
  if history_bound ~= '0' then
    redis.call('LTRIM', history, -history_bound, -1)
  end
end
redis.call('SET', race, changes, 'PX', lifetime)
return 1
