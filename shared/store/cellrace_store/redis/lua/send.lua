#!lua
-- Adds an entry to a command stream, unless it is full, and announces it to the stream's worker.
-- The announcement names the entry before it, by which the worker sees whether it has missed one.
local stream, lease, bound, entry = KEYS[1], KEYS[2], tonumber(ARGV[1]), ARGV[2]
local sender_now, channel_suffix, is_kept = tonumber(ARGV[3]), ARGV[4], ARGV[5] == '1'
local length, before = redis.call('XLEN', stream), ''
if length >= bound then
  return 0
elseif length > 0 then
  before = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1][1]
end
-- Nobody has been told that this entry is stored, and its commit will come in a moment. So it
-- skips the append-only file, and a move waits for one fsync.
if not is_kept and redis.call('EXISTS', lease) == 1 then
  redis.set_repl(redis.REPL_REPLICA)
end
-- The id is the entry's time. Where Redis's clock has been set back, the sender has the store's.
local time, id = redis.call('TIME'), nil
if sender_now > time[1] * 1000 + time[2] / 1000 then
  id = redis.pcall('XADD', stream, ARGV[3] .. '-*', 'c', entry)
end
if type(id) ~= 'string' then
  id = redis.call('XADD', stream, '*', 'c', entry)
end
redis.set_repl(redis.REPL_NONE)
redis.call('SPUBLISH', stream .. channel_suffix, id .. ' ' .. before .. ' ' .. entry)
return 1
