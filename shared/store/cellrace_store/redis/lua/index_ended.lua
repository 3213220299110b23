#!lua
-- Enters a game among a player's ended ones, or replaces its entry. Only a new one is counted.
-- Returns {'new'}, {'known'}, {'changed'} if the totals are no longer those that were read, or
-- {'ask', ARCHIVED_TO} if the game may be in the archive, and the caller has not looked since.
local account, games, running, totals = unpack(KEYS)
local room, started_at, ended_at, game = unpack(ARGV, 1, 4)
local old_totals, new_totals, played, won, asked_at, is_archived = unpack(ARGV, 5, 10)
if redis.call('EXISTS', account) == 0 then
  return {'known'}
end

local function find(key, from)
  for _, entered in ipairs(redis.call('ZRANGEBYSCORE', key, from, '+inf')) do
    if string.find(entered, room, 1, true) then
      return entered
    end
  end
end

local as_running = find(running, '-inf')
if as_running then
  redis.call('ZREM', running, as_running)
end

local entered = find(games, math.min(started_at, ended_at))
if entered then
  redis.call('ZREM', games, entered)
  redis.call('ZADD', games, ended_at, game)
  return {'known'}
end

local archived_to = redis.call('HGET', account, 'archived_to')
if archived_to and tonumber(ended_at) <= tonumber(archived_to) and asked_at ~= archived_to then
  return {'ask', archived_to}
end
if is_archived == '1' then
  redis.call('ZADD', games, ended_at, game)
  return {'known'}
end
if (redis.call('GET', totals) or '') ~= old_totals then
  return {'changed'}
end
redis.call('ZADD', games, ended_at, game)
redis.call('SET', totals, new_totals, 'KEEPTTL')
redis.call('HINCRBY', account, 'played', played)
redis.call('HINCRBY', account, 'won', won)
return {'new'}
