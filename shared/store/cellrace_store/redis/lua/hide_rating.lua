#!lua flags=allow-oom
-- Takes a player off the ladder, or puts them back unless their skill has changed since it was read.
local skills, ladder, hidden = unpack(KEYS)
local player, hide, skill, score = unpack(ARGV)
if hide == '1' then
  redis.call('HSET', hidden, player, 1)
  redis.call('ZREM', ladder, player)
  return 1
end
if (redis.call('HGET', skills, player) or '') ~= skill then
  return 0
end
redis.call('HDEL', hidden, player)
if skill ~= '' then
  redis.call('ZADD', ladder, score, player)
end
return 1
