#!lua
-- Records one gateway's count of an address's connections, and returns the count at the others.
-- A count that is not written again lapses, as that of a dead gateway must.
redis.set_repl(redis.REPL_REPLICA) -- It is not worth an fsync.
local counts, gateway, count, lifetime = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local now = tonumber(redis.call('TIME')[1])
redis.call('HDEL', counts, gateway)
local others, flat = 0, redis.call('HGETALL', counts)
for i = 1, #flat, 2 do
  local theirs, lapses_at = string.match(flat[i + 1], '(%d+) (%d+)')
  if tonumber(lapses_at) < now then
    redis.call('HDEL', counts, flat[i])
  else
    others = others + theirs
  end
end
if count ~= '0' then
  redis.call('HSET', counts, gateway, count .. ' ' .. (now + lifetime))
  redis.call('EXPIRE', counts, lifetime)
end
return others
