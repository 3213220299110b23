#!lua
-- Stores a batch and publishes it, or does nothing. Lua does not roll back: check first.
-- KEYS: the partition's seven, one that never exists, the logs to append to, then the keys to set.
-- While a slot is being moved, a cluster could refuse a call halfway through a script. It does
-- not begin a script that has a missing key.
-- ARGV: the nine below, what to append, operations in threes, then channels and messages.
local call = redis.call
local state, lease, commands, deadlines, effects, results, unarchived = unpack(KEYS, 1, 7)
local epoch, from, to, worker, lease_ms, digest, channel_suffix = unpack(ARGV, 1, 7)
local appends, operations = tonumber(ARGV[8]), tonumber(ARGV[9])

-- A worker builds its batch from announcements, which a replaced primary can also have made.
local function is_of_this_stream()
  local parts = {}
  for i, entry in ipairs(call('XRANGE', commands, '(' .. from, to)) do
    parts[2 * i - 1], parts[2 * i] = entry[1], entry[2][2]
  end
  return redis.sha1hex(table.concat(parts)) == digest
end

local stored = call('HMGET', state, 'epoch', 'cursor')
local is_stale = stored[1] ~= epoch or stored[2] ~= from
if is_stale or (to ~= from and not is_of_this_stream()) then
  return 'refused ' .. state .. ' ' .. epoch
end

for i = 1, appends do
  call('APPEND', KEYS[8 + i], ARGV[9 + i])
end

local key = 8 + appends
for i = 10 + appends, 9 + appends + operations, 3 do
  local operation, first, second = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if operation == 'set' then
    key = key + 1
    if second == '0' then
      call('SET', KEYS[key], first)
    else
      call('SET', KEYS[key], first, 'PX', second)
    end
  elseif operation == 'delete' then
    key = key + 1
    call('DEL', KEYS[key])
  elseif operation == 'unarchived' then
    call('HSET', unarchived, first, second)
  elseif operation == 'deadline' then
    call('ZADD', deadlines, second, first)
  elseif operation == 'no deadline' then
    call('ZREM', deadlines, first)
  elseif operation == 'effect' then
    call('HSET', effects, first, second)
  elseif operation == 'no effect' then
    call('HDEL', effects, first)
  elseif operation == 'result' then
    call('XADD', results, '*', 'r', first)
  end
end

if to ~= from then
  call('HSET', state, 'cursor', to)
  local time, sequence = string.match(to, '(%d+)-(%d+)')
  call('XTRIM', commands, 'MINID', time .. '-' .. (sequence + 1))
end
-- A lease need not outlive Redis, so an idle partition leaves the disk alone.
redis.set_repl(redis.REPL_REPLICA)
call('SET', lease, worker, 'PX', lease_ms)

redis.set_repl(redis.REPL_NONE)
for i = 10 + appends + operations, #ARGV, 2 do
  call('SPUBLISH', ARGV[i] .. channel_suffix, ARGV[i + 1])
end
return call('XLEN', results)
