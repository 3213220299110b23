#!lua
-- Settles a player's attempt on a day; the first claim wins. With no room, they forfeit it.
-- Returns "STATE ROOM", or "forfeited", as it does for a day that is being archived.
local state, _, attempts, forfeits, running = unpack(KEYS)
local player, room, now, forfeit_ms = unpack(ARGV)
local attempt = redis.call('HGET', attempts, player)
if attempt then
  return attempt
end
if redis.call('HEXISTS', state, 'stage') == 1 then
  return 'forfeited'
end
if room == '' or redis.call('SISMEMBER', forfeits, player) == 1 then
  redis.call('SADD', forfeits, player)
  redis.call('PEXPIRE', forfeits, forfeit_ms)
  return 'forfeited'
end
redis.call('HSET', attempts, player, 'running ' .. room)
redis.call('ZADD', running, now, room .. ' ' .. player)
return 'running ' .. room
