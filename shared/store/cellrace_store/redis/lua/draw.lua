#!lua
-- Draws distinct deals that none of the players has lately had, each with its line: all that are
-- asked for, or none. A low pool keeps its deals, so that a rush never empties it.
-- KEYS: the pool, then each player's list of recent deals.
local pool = KEYS[1]
local wanted, floor, remembered = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local lifetime = ARGV[4]

local had, known = {}, 0
for i = 2, #KEYS do
  for _, deal in ipairs(redis.call('LRANGE', KEYS[i], 0, -1)) do
    had[deal], known = true, known + 1
  end
end

local function pick(among)
  local deals = {}
  for _, deal in ipairs(redis.call('HRANDFIELD', pool, among)) do
    if not had[deal] then
      deals[#deals + 1] = deal
    end
  end
  -- Redis gives a large share of a hash in its stored order.
  while #deals > wanted do
    table.remove(deals, math.random(#deals))
  end
  return #deals == wanted and deals
end

local deals = pick(wanted) or pick(wanted + known)
if not deals then
  return false
end

local drawn = {}
for i, deal in ipairs(deals) do
  drawn[i] = {deal, redis.call('HGET', pool, deal)}
  if redis.call('HLEN', pool) > floor then
    redis.call('HDEL', pool, deal)
  end
end
for i = 2, #KEYS do
  redis.call('LPUSH', KEYS[i], unpack(deals))
  redis.call('LTRIM', KEYS[i], 0, remembered - 1)
  redis.call('PEXPIRE', KEYS[i], lifetime)
end
return drawn
