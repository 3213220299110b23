#!lua
-- Enters a game among a player's running ones, which drop their oldest past a bound.
local account, games, running = unpack(KEYS)
local room, started_at, game, bound = unpack(ARGV)
if redis.call('EXISTS', account) == 0 then
  return
end
-- A displaced worker's write can arrive after its successor has entered the game's end.
for _, ended in ipairs(redis.call('ZRANGEBYSCORE', games, started_at, '+inf')) do
  if string.find(ended, room, 1, true) then
    return
  end
end
for _, entered in ipairs(redis.call('ZRANGEBYSCORE', running, started_at, started_at)) do
  if string.find(entered, room, 1, true) then
    redis.call('ZREM', running, entered)
  end
end
redis.call('ZADD', running, started_at, game)
redis.call('ZREMRANGEBYRANK', running, 0, -bound - 1)
