#!lua
-- Replaces a player's list of format 1, and gives them totals, unless that has been done.
-- ARGV: the totals, then each game's time and summary. Returns the totals that stand.
local account, games, totals = unpack(KEYS)
if redis.call('EXISTS', account) == 0 then
  return false
end
if redis.call('SET', totals, ARGV[1], 'NX') then
  redis.call('DEL', games)
  for i = 2, #ARGV, 2 do
    redis.call('ZADD', games, ARGV[i], ARGV[i + 1])
  end
  local left = redis.call('PTTL', account)
  if left > 0 then
    redis.call('PEXPIRE', games, left)
    redis.call('PEXPIRE', totals, left)
  end
end
return redis.call('GET', totals)
