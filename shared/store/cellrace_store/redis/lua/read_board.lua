#!lua flags=no-writes
-- A part of a day's leaderboard, best first: each player with their score and entry.
local board, entries = unpack(KEYS)
local scored = redis.call('ZRANGE', board, ARGV[1], ARGV[1] + ARGV[2] - 1, 'REV', 'WITHSCORES')
local found = {}
for i = 1, #scored, 2 do
  found[#found + 1] = {scored[i], scored[i + 1], redis.call('HGET', entries, scored[i])}
end
return found
