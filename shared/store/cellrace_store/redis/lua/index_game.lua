#!lua
-- Puts a game among a player's running ones, which drop their oldest past a bound. With an empty
-- `game`, it has ended and is taken out.
local account, running = unpack(KEYS)
local room, started_at, game, bound = unpack(ARGV)
if redis.call('EXISTS', account) == 0 then
  return
end
for _, entered in ipairs(redis.call('ZRANGEBYSCORE', running, started_at, started_at)) do
  if string.find(entered, room, 1, true) then
    redis.call('ZREM', running, entered)
  end
end
-- The account has the last few rooms that ended, because a displaced worker's write of a game's
-- start can arrive after its successor has written the end.
local ended = redis.call('HGET', account, 'ended') or ''
if string.find(ended, room, 1, true) then
  return
elseif game == '' then
  redis.call('HSET', account, 'ended', string.sub(room .. ended, 1, 64))
else
  redis.call('ZADD', running, started_at, game)
  redis.call('ZREMRANGEBYRANK', running, 0, -bound - 1)
end
