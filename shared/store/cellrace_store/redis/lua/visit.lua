#!lua flags=allow-oom
-- Notes that a token was used. Returns 1 for its player's first visit of the day.
local account, device, now, today = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
if redis.call('HEXISTS', account, 'token:' .. device) == 0 then
  return 0
end
local last = redis.call('HGET', account, 'day') or ''
redis.call('HSET', account, 'seen', now, 'used:' .. device, now)
if last >= today then
  return 0
end
redis.call('HSET', account, 'day', today)
return 1
