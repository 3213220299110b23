#!lua flags=allow-oom
-- Takes games out of a player's list, and notes how far the archive reaches.
-- ARGV: when the newest archived one ended (0 for none), then the entries.
local account, games = unpack(KEYS)
local archived_to = tonumber(redis.call('HGET', account, 'archived_to') or 0)
if tonumber(ARGV[1]) > 0 and redis.call('EXISTS', account) == 1 then
  -- It rises with every move, so that a caller can tell that there has been one.
  redis.call('HSET', account, 'archived_to', string.format('%d', math.max(ARGV[1], archived_to + 1)))
end
redis.call('ZREM', games, unpack(ARGV, 2))
