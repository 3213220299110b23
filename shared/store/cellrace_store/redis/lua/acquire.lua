#!lua
-- Takes a partition's lease under a new epoch, which fences every earlier commit in flight.
local lease, state, commands, worker, lifetime = KEYS[1], KEYS[2], KEYS[3], ARGV[1], ARGV[2]
local holder = redis.call('GET', lease)
-- A lease that has more than its lifetime left is from before the clock was set back.
if holder and holder ~= worker and redis.call('PTTL', lease) <= 2 * lifetime then
  return false
end
redis.call('SET', lease, worker, 'PX', lifetime)
redis.call('HSETNX', state, 'cursor', '0-0')
local epoch, cursor = redis.call('HINCRBY', state, 'epoch', 1), redis.call('HGET', state, 'cursor')

-- A restart can make the stream forget its last id. If the clock is set back too, new entries
-- would lie before the cursor. The stream holds only what is not committed, so none may be skipped.
if #redis.call('XRANGE', commands, '-', cursor, 'COUNT', 1) > 0 then
  cursor = '0-0'
  redis.call('HSET', state, 'cursor', cursor)
elseif redis.call('XLEN', commands) == 0 then
  redis.pcall('XADD', commands, 'MAXLEN', 0, cursor, 'c', '')
end
return {epoch, cursor}
