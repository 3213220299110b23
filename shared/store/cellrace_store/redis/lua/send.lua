#!lua
-- Adds an entry to a command stream, unless it is full, and announces it to the stream's worker.
-- The announcement names the entry before it, by which the worker sees whether it has missed one.
local stream, lease, bound, entry = KEYS[1], KEYS[2], tonumber(ARGV[1]), ARGV[2]
local length, before = redis.call('XLEN', stream), ''
if length >= bound then
  return 0
elseif length > 0 then
  before = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1][1]
end
-- Nobody has been told that this entry is stored, and its commit will come in a moment. So it
-- skips the append-only file, and a move waits for one fsync.
if not ARGV[3] and redis.call('EXISTS', lease) == 1 then
  redis.set_repl(redis.REPL_REPLICA)
end
local id = redis.call('XADD', stream, '*', 'c', entry)
redis.set_repl(redis.REPL_NONE)
redis.call('SPUBLISH', stream, id .. ' ' .. before .. ' ' .. entry)
return 1
