#!lua flags=allow-oom
-- Erases a player from a day. A sealed day must not change, so there they are hidden until it goes.
local state, hidden, attempts, forfeits, running, board, entries = unpack(KEYS)
local player = ARGV[1]
redis.call('ZREM', hidden, player .. ' struck', player .. ' banned')
redis.call('SREM', forfeits, player)
local attempt = redis.call('HGET', attempts, player)
if not attempt then
  return
end
if redis.call('HEXISTS', state, 'stage') == 1 then
  redis.call('ZADD', hidden, 1, player .. ' erased')
  return
end
redis.call('HDEL', attempts, player)
redis.call('ZREM', running, string.match(attempt, ' (.*)') .. ' ' .. player)
redis.call('ZREM', board, player)
redis.call('HDEL', entries, player)
