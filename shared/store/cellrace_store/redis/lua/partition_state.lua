#!lua flags=no-writes
-- A partition's owner and backlogs. A lag, in ms, is the age of a stream's oldest entry.
local lease, state, commands, effects, results, unreadable = unpack(KEYS)
local time = redis.call('TIME')
-- Commands are stamped with the store's time, and results by Redis's clock.
local store_now, redis_now = ARGV[1], time[1] * 1000 + math.floor(time[2] / 1000)

local function lag(stream, now)
  local oldest = redis.call('XRANGE', stream, '-', '+', 'COUNT', 1)[1]
  return oldest and math.max(0, now - string.match(oldest[1], '%d+')) or 0
end

return {
  redis.call('GET', lease),
  tonumber(redis.call('HGET', state, 'epoch') or 0),
  redis.call('XLEN', commands),
  lag(commands, store_now),
  redis.call('HLEN', effects),
  redis.call('XLEN', results),
  redis.call('LLEN', unreadable),
  lag(results, redis_now),
}
