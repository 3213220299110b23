#!lua
-- Puts a room among the open or the ended ones, or in neither. Each list drops its oldest.
local open, ended, snapshots = unpack(KEYS)
local room, at, list, bound = unpack(ARGV)
if list ~= 'open' then
  redis.call('ZREM', open, room)
  redis.call('HDEL', snapshots, room)
end
if list ~= '' then
  local key = list == 'open' and open or ended
  redis.call('ZADD', key, at, room)
  for _, dropped in ipairs(redis.call('ZRANGE', key, 0, -bound - 1)) do
    redis.call('ZREM', key, dropped)
    redis.call('HDEL', snapshots, dropped)
  end
end
