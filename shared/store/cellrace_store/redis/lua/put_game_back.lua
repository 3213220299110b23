#!lua
-- Puts a game from an archive into its player's list, unless the list has it.
local account, games = unpack(KEYS)
local room, ended_at, game = unpack(ARGV)
local left = redis.call('PTTL', account)
if left == -2 then
  return
end
redis.call('HDEL', account, 'archived_to')
for _, entered in ipairs(redis.call('ZRANGEBYSCORE', games, ended_at, ended_at)) do
  if string.find(entered, room, 1, true) then
    return
  end
end
redis.call('ZADD', games, ended_at, game)
if left > 0 then
  redis.call('PEXPIRE', games, left)
end
