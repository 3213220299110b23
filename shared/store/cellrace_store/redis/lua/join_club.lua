#!lua
-- Adds a member, stored as "JOINED_AT IS_ADMIN". Returns the code of a refusal, or nothing.
local club, members, _, barred = unpack(KEYS)
local player, now, secret, most = unpack(ARGV)
if redis.call('HGET', club, 'secret') ~= secret then
  return 'not_found'
elseif redis.call('HEXISTS', members, player) == 1 then
  return
elseif redis.call('SISMEMBER', barred, player) == 1 then
  return 'removed'
elseif redis.call('HLEN', members) >= tonumber(most) then
  return 'club_full'
end
redis.call('HSET', members, player, now .. ' 0')
