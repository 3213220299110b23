#!lua
-- Enters a game among a player's running or ended ones. Each list drops its oldest past its bound.
local account, games, running = unpack(KEYS)
local started_at, as_running, ended_at, as_ended, played, won = unpack(ARGV, 1, 6)
local most_running, most_ended, room = unpack(ARGV, 7, 9)
if redis.call('EXISTS', account) == 0 then
  return
end
if ended_at == '' then
  -- A displaced worker's write can arrive after its successor has entered the game's end.
  for _, game in ipairs(redis.call('ZRANGEBYSCORE', games, started_at, '+inf')) do
    if string.find(game, room, 1, true) then
      return
    end
  end
  redis.call('ZADD', running, started_at, as_running)
  redis.call('ZREMRANGEBYRANK', running, 0, -most_running - 1)
  return
end
redis.call('ZREM', running, as_running)
if redis.call('ZADD', games, ended_at, as_ended) == 1 then
  redis.call('HINCRBY', account, 'played', played)
  redis.call('HINCRBY', account, 'won', won)
  redis.call('ZREMRANGEBYRANK', games, 0, -most_ended - 1)
end
