#!lua
-- Ends a player's attempt, if it is in this room. With an entry, it ranks it too.
local state, _, attempts, _, running, board, entries = unpack(KEYS)
local player, room, merit, entry = unpack(ARGV)
local attempt = redis.call('HGET', attempts, player)
if attempt ~= 'running ' .. room and attempt ~= 'ended ' .. room then
  return 0
end
if redis.call('HEXISTS', state, 'stage') == 1 then
  return 0
end
redis.call('HSET', attempts, player, 'ended ' .. room)
redis.call('ZREM', running, room .. ' ' .. player)
if entry then
  redis.call('ZADD', board, merit, player)
  redis.call('HSET', entries, player, entry)
end
return 1
