#!lua
-- Takes a search that is due, and returns it with the queue's length. It falls due again if its
-- taker does not finish in time. Searches that were never taken go first; then those of the asker
-- who has waited longest for a turn; then the oldest.
local queue, askers, now, again_at = KEYS[1], KEYS[2], tonumber(ARGV[1]), ARGV[2]
local listed = redis.call('ZRANGE', queue, 0, -1, 'WITHSCORES')
local due, last_turn = {}, {}
for i = 1, #listed, 2 do
  local at = tonumber(listed[i + 1])
  local mark, asker = string.match(redis.call('HGET', askers, listed[i]) or '', '^(%+?)(.*)$')
  last_turn[asker] = at
  if at <= now then
    due[#due + 1] = {subject = listed[i], asker = asker, is_new = mark == '+'}
  end
end

local best = due[1]
if not best then
  return false
end
for _, search in ipairs(due) do
  if search.is_new ~= best.is_new then
    best = search.is_new and search or best
  elseif last_turn[search.asker] < last_turn[best.asker] then
    best = search
  end
end
redis.call('ZADD', queue, again_at, best.subject)
redis.call('HSET', askers, best.subject, best.asker)
return {best.subject, #listed / 2}
