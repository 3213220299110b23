#!lua flags=no-writes
-- A player's skill, the length of their list of changes, and a range of it, all at one moment.
local skills, history = unpack(KEYS)
local player, first, last = unpack(ARGV)
return {
  redis.call('HGET', skills, player),
  redis.call('LLEN', history),
  redis.call('LRANGE', history, first, last),
}
