#!lua
-- Renames a player. A forced name is locked, and only another forced one replaces it.
local account, name, is_forced = KEYS[1], ARGV[1], ARGV[2] == '1'
if redis.call('EXISTS', account) == 0 then
  return 0
end
if is_forced then
  redis.call('HSET', account, 'locked', 1)
elseif redis.call('HGET', account, 'locked') == '1' then
  return 0
end
redis.call('HSET', account, 'name', name)
return 1
