#!lua flags=allow-oom
-- Takes a player's attempt off a day's leaderboard, so that it cannot be ranked again.
local attempts, running, board, entries = unpack(KEYS)
local player = ARGV[1]
local attempt = redis.call('HGET', attempts, player)
if not attempt then
  return 0
end
local room = string.match(attempt, ' (.*)')
redis.call('HSET', attempts, player, 'struck ' .. room)
redis.call('ZREM', running, room .. ' ' .. player)
redis.call('ZREM', board, player)
redis.call('HDEL', entries, player)
return 1
