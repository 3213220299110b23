#!lua flags=no-writes
-- A partition's owner and backlogs. The lag, in ms, is the age of the oldest uncommitted entry.
local lease, state, commands, effects, results, unreadable = unpack(KEYS)
local oldest, lag = redis.call('XRANGE', commands, '-', '+', 'COUNT', 1)[1], 0
if oldest then
  local time = redis.call('TIME')
  lag = math.max(0, time[1] * 1000 + math.floor(time[2] / 1000) - string.match(oldest[1], '%d+'))
end
return {
  redis.call('GET', lease),
  tonumber(redis.call('HGET', state, 'epoch') or 0),
  redis.call('XLEN', commands),
  lag,
  redis.call('HLEN', effects),
  redis.call('XLEN', results),
  redis.call('LLEN', unreadable),
}
