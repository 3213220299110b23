#!lua
-- Writes a race's new ratings, once, and queues its rows for the archive. It returns 0, and does
-- nothing, if a skill has changed since it was read. ARGV: three, then four for each player.
local skills, ladder, hidden, unarchived, race = unpack(KEYS)
local room, changes, rows = unpack(ARGV, 1, 3)
if redis.call('EXISTS', race) == 1 then
  return 1
end
for i = 4, #ARGV, 4 do
  if (redis.call('HGET', skills, ARGV[i]) or '') ~= ARGV[i + 1] then
    return 0
  end
end
for i = 4, #ARGV, 4 do
  local player, _, skill, score = unpack(ARGV, i, i + 3)
  redis.call('HSET', skills, player, skill)
  if redis.call('HEXISTS', hidden, player) == 0 then
    redis.call('ZADD', ladder, score, player)
  end
end
redis.call('SET', race, changes)
redis.call('HSET', unarchived, room, rows)
return 1
